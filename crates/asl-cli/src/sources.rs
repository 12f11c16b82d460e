//! Gathers a workspace from the files and options on the command line.

use std::{
    collections::HashMap,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, Error, Result, bail};
use asl_playground::{
    Part, WorkflowType, Workspace,
    import::{Kind, choose, open},
    limits,
};
use clap::Args;

#[derive(Args)]
pub struct Sources {
    /// A definition in JSON or YAML, a SAM or CloudFormation template, or a saved workspace; - for standard input
    file: PathBuf,
    /// Which machine of a template
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
    /// The execution's input: a file, or JSON that starts with { or [
    #[arg(short, long, value_name = "FILE|JSON")]
    input: Option<String>,
    /// Mocks, a MockConfigFile, or a real execution's history to replay
    #[arg(short, long, value_name = "FILE")]
    mocks: Option<PathBuf>,
    /// Which test case of a MockConfigFile or a workspace
    #[arg(short, long, value_name = "NAME")]
    test_case: Option<String>,
    /// An object for an ItemReader
    #[arg(long, value_name = "BUCKET/KEY=FILE", value_parser = pair)]
    object: Vec<(String, String)>,
    /// A machine that states:startExecution can start
    #[arg(long, value_name = "NAME=FILE", value_parser = pair)]
    nested: Vec<(String, String)>,
    /// A value for a ${Placeholder}
    #[arg(long, value_name = "NAME=VALUE", value_parser = pair)]
    set: Vec<(String, String)>,
    /// Treat it as an Express workflow
    #[arg(long)]
    express: bool,
    /// Where the virtual clock starts
    #[arg(long, value_name = "TIMESTAMP")]
    start_time: Option<String>,
    /// Where the random generator starts
    #[arg(long)]
    seed: Option<u64>,
}

#[derive(Default)]
pub struct Loaded {
    pub workspace: Workspace,
    /// For each part that is a whole file, so that its line numbers are the file's.
    pub files: HashMap<Part, String>,
}

impl Sources {
    pub fn load(self) -> Result<Loaded> {
        let mut loaded = Loaded::default();
        loaded.add_definition(&self.file, self.machine.as_deref())?;
        let has_cases = self.mocks.map(|path| loaded.add_mocks(&path)).transpose()? == Some(Some(Kind::MockConfigFile));
        if has_cases || self.test_case.is_some() {
            let case = choose(&loaded.workspace.test_cases, |case| &case.name, self.test_case.as_deref(), "test case");
            loaded.workspace.mocks = case.map_err(Error::msg)?.mocks.clone();
        }
        match self.input {
            Some(json) if json.starts_with(['{', '[']) => loaded.workspace.input = json,
            Some(path) => loaded.add(Part::Input, path.as_ref())?,
            None => {}
        }
        let machines = self.nested.into_iter().map(|(name, path)| (Part::Machine(name), path));
        for (part, path) in machines.chain(self.object.into_iter().map(|(name, path)| (Part::Object(name), path))) {
            loaded.add(part, path.as_ref())?;
        }
        let workspace = &mut loaded.workspace;
        workspace.substitutions.extend(self.set);
        workspace.start_time = self.start_time.or(workspace.start_time.take());
        workspace.seed = self.seed.unwrap_or(workspace.seed);
        if self.express {
            workspace.machine_type = WorkflowType::Express;
        }
        Ok(loaded)
    }
}

impl Loaded {
    fn add_definition(&mut self, path: &Path, machine: Option<&str>) -> Result<()> {
        let opened =
            open(&read(path)?, &self.workspace).map_err(Error::msg).with_context(|| path.display().to_string())?;
        let choice = choose(&opened.choices, |choice| &choice.name, machine, "machine").map_err(Error::msg)?;
        self.workspace = choice.workspace.clone();
        match (opened.kind, &choice.definition_uri) {
            (Kind::MockConfigFile | Kind::History, _) => {
                bail!("{} has no definition; give it to --mocks", path.display())
            }
            (Kind::Definition, _) => _ = self.files.insert(Part::Definition, path.display().to_string()),
            (_, Some(uri)) => self.add(Part::Definition, &path.with_file_name(uri))?,
            _ => {}
        }
        Ok(())
    }

    /// Says what kind of file it was, unless it was plain mocks.
    fn add_mocks(&mut self, path: &Path) -> Result<Option<Kind>> {
        let text = read(path)?;
        if !asl_playground::import::holds_answers(&text) {
            self.set(Part::Mocks, path, text);
            return Ok(None);
        }
        self.workspace.mocks.clear();
        let mut opened =
            open(&text, &self.workspace).map_err(Error::msg).with_context(|| path.display().to_string())?;
        self.workspace = opened.choices.swap_remove(0).workspace;
        Ok(Some(opened.kind))
    }

    fn add(&mut self, part: Part, path: &Path) -> Result<()> {
        read(path).map(|text| self.set(part, path, text))
    }

    fn set(&mut self, part: Part, path: &Path, text: String) {
        part.set_text(&mut self.workspace, text);
        self.files.insert(part, path.display().to_string());
    }
}

fn read(path: &Path) -> Result<String> {
    let read = || {
        let source: Box<dyn Read> =
            if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        // A pipe may never end.
        let mut bytes = Vec::new();
        source.take(limits::TEXT_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    let unreadable = || format!("cannot read {} as UTF-8 text", path.display());
    let bytes = read().with_context(unreadable)?;
    limits::check_text(bytes.len()).map_err(Error::msg).with_context(|| format!("{} is too long", path.display()))?;
    String::from_utf8(bytes).with_context(unreadable)
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("expected an = between two parts")
}
