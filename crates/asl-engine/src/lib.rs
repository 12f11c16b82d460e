//! The interpreter, its virtual clock and its trace. Nothing here knows mocks, real time or the browser.
