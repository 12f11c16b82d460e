//! Everything that the playground does apart from drawing. Nothing here knows the browser.
