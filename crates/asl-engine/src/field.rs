//! Names the field of a state that is being evaluated.

use std::fmt;

use asl_syntax::{QueryLanguage, State};
use asl_value::{Location, Step};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Field {
    pub section: Section,
    pub name: &'static str,
}

/// The part of a state that holds a field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Section {
    State,
    Choices(usize),
    Catch(usize),
    ItemReader,
    ReaderConfig,
    ItemBatcher,
    ResultWriter,
}

impl Section {
    /// The field that JSONPath calls `name`, as `state`'s language calls it.
    pub fn field(self, state: &State, name: &'static str) -> Field {
        let name = match (state.language, name) {
            (QueryLanguage::JsonPath, _) => name,
            (QueryLanguage::Jsonata, "Parameters") => "Arguments",
            (QueryLanguage::Jsonata, _) => name.strip_suffix("Path").unwrap_or(name),
        };
        Field { section: self, name }
    }
}

impl Field {
    /// From the state's own object.
    pub fn location(self) -> Location {
        let key = |name: &str| Step::Key(name.into());
        let mut location = match self.section {
            Section::State => Vec::new(),
            Section::Choices(index) => vec![key("Choices"), Step::Index(index)],
            Section::Catch(index) => vec![key("Catch"), Step::Index(index)],
            Section::ItemReader => vec![key("ItemReader")],
            Section::ReaderConfig => vec![key("ItemReader"), key("ReaderConfig")],
            Section::ItemBatcher => vec![key("ItemBatcher")],
            Section::ResultWriter => vec![key("ResultWriter")],
        };
        location.push(key(self.name));
        location
    }

    /// A place inside this field, as AWS spells it: `Catch[0]/Output/a[1]`.
    pub fn spell(self, inside: &[Step]) -> String {
        let spelt = self.location().iter().chain(inside).fold(String::new(), |text, step| match step {
            Step::Key(key) => format!("{text}/{key}"),
            Step::Index(index) => format!("{text}[{index}]"),
        });
        spelt[1..].to_owned()
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spell(&[]))
    }
}
