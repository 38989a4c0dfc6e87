//! Starts a test binary as cargo would: in its folder, with its environment, through its runner.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_config2::{Config, PathAndArgs};
use cargo_metadata::{Artifact, BuildScript, Metadata, Package};

/// Where the system looks for shared libraries. A proc-macro crate's tests link to std that way.
const LIBRARY_PATH: &str = if cfg!(windows) {
    "PATH"
} else if cfg!(target_os = "macos") {
    "DYLD_FALLBACK_LIBRARY_PATH"
} else {
    "LD_LIBRARY_PATH"
};

type Variables = Vec<(String, OsString)>;

#[derive(Clone)]
pub struct Binary {
    pub executable: PathBuf,
    folder: PathBuf,
    runner: Option<PathAndArgs>,
    variables: Variables,
}

impl Binary {
    pub fn command(&self) -> Command {
        let mut command = match &self.runner {
            Some(runner) => {
                let mut command = Command::from(runner);
                command.arg(&self.executable);
                command
            }
            None => Command::new(&self.executable),
        };
        command
            .current_dir(&self.folder)
            .envs(self.variables.clone());
        command
    }
}

/// What the binaries of one build have in common.
pub struct Launcher {
    workspace: Metadata,
    scripts: Vec<BuildScript>,
    /// The binaries that were built for integration tests to run.
    programs: Vec<Artifact>,
    config: Config,
    standard_library: PathBuf,
}

fn bad_config(error: cargo_config2::Error) -> String {
    format!("cannot read cargo's configuration: {error}; check .cargo/config.toml")
}

impl Launcher {
    pub fn new(
        workspace: Metadata,
        scripts: Vec<BuildScript>,
        programs: Vec<Artifact>,
    ) -> Result<Self, String> {
        let config = Config::load().map_err(bad_config)?;
        let answer = Command::from(config.rustc())
            .args(["--print", "target-libdir"])
            .output();
        let answer =
            answer.map_err(|error| format!("cannot run rustc: {error}; put it on the PATH"))?;
        let standard_library = String::from_utf8_lossy(&answer.stdout).trim().into();
        Ok(Self {
            workspace,
            scripts,
            programs,
            config,
            standard_library,
        })
    }

    pub fn binary(&self, artifact: &Artifact) -> Result<Option<Binary>, String> {
        let package = self
            .workspace
            .packages
            .iter()
            .find(|package| package.id == artifact.package_id);
        let (Some(executable), Some(package)) = (&artifact.executable, package) else {
            return Ok(None);
        };
        let executable = PathBuf::from(executable);
        let folder = PathBuf::from(
            package
                .manifest_path
                .parent()
                .unwrap_or(&package.manifest_path),
        );
        let mut variables = self.configured_variables();
        variables.extend(package_variables(package, &folder));
        variables.extend(self.program_variables(artifact));
        for script in self
            .scripts
            .iter()
            .filter(|script| script.package_id == package.id)
        {
            variables.push(("OUT_DIR".into(), script.out_dir.clone().into()));
            variables.extend(
                script
                    .env
                    .iter()
                    .map(|(name, value)| (name.clone(), value.into())),
            );
        }
        variables.push((
            LIBRARY_PATH.into(),
            self.library_path(&executable, &variables)?,
        ));
        let runner = self.runner(artifact).map_err(bad_config)?;
        Ok(Some(Binary {
            executable,
            folder,
            runner,
            variables,
        }))
    }

    fn program_variables(&self, test: &Artifact) -> Variables {
        let is_apart = test.target.is_test() || test.target.is_bench();
        let programs = (self.programs.iter())
            .filter(|program| is_apart && program.package_id == test.package_id);
        let variable = |program: &Artifact| {
            let name = format!("CARGO_BIN_EXE_{}", program.target.name);
            Some((name, program.executable.clone()?.into()))
        };
        programs.filter_map(variable).collect()
    }

    fn runner(&self, artifact: &Artifact) -> Result<Option<PathAndArgs>, cargo_config2::Error> {
        match self.config.build.target.as_deref() {
            Some([target, ..]) if !artifact.target.is_proc_macro() => self.config.runner(target),
            _ => self.config.runner(self.config.host_triple()?),
        }
    }

    /// Those of `[env]`, which give way to the real environment unless they are forced.
    fn configured_variables(&self) -> Variables {
        let applied = self
            .config
            .env
            .iter()
            .filter(|(name, entry)| entry.force || env::var_os(name).is_none());
        applied
            .map(|(name, entry)| (name.clone(), entry.value.clone()))
            .collect()
    }

    fn library_path(&self, executable: &Path, variables: &Variables) -> Result<OsString, String> {
        let mut folders = Vec::new();
        for path in self.scripts.iter().flat_map(|script| &script.linked_paths) {
            // A path may start with its kind, as in `native=/usr/lib`.
            let path = path
                .as_str()
                .split_once('=')
                .map_or(path.as_str(), |(_, path)| path);
            if Path::new(path).starts_with(&self.workspace.target_directory) {
                folders.push(PathBuf::from(path));
            }
        }
        folders.extend(executable.ancestors().skip(1).take(2).map(PathBuf::from));
        folders.push(self.standard_library.clone());
        let configured = variables.iter().find(|(name, _)| name == LIBRARY_PATH);
        if let Some(inherited) = configured
            .map(|(_, value)| value.clone())
            .or(env::var_os(LIBRARY_PATH))
        {
            folders.extend(env::split_paths(&inherited));
        }
        env::join_paths(folders)
            .map_err(|error| format!("cannot set {LIBRARY_PATH}: {error}; move the target folder"))
    }
}

fn package_variables(package: &Package, folder: &Path) -> Variables {
    let version = &package.version;
    let facts = [
        ("NAME", package.name.to_string()),
        ("VERSION", version.to_string()),
        ("VERSION_MAJOR", version.major.to_string()),
        ("VERSION_MINOR", version.minor.to_string()),
        ("VERSION_PATCH", version.patch.to_string()),
        ("VERSION_PRE", version.pre.to_string()),
        ("AUTHORS", package.authors.join(":")),
        ("DESCRIPTION", text_of(&package.description)),
        ("HOMEPAGE", text_of(&package.homepage)),
        ("REPOSITORY", text_of(&package.repository)),
        ("LICENSE", text_of(&package.license)),
        ("LICENSE_FILE", text_of(&package.license_file)),
        ("README", text_of(&package.readme)),
        ("RUST_VERSION", text_of(&package.rust_version)),
    ];
    let mut variables = Variables::from_iter(
        facts.map(|(name, value)| (format!("CARGO_PKG_{name}"), value.into())),
    );
    variables.push(("CARGO_MANIFEST_DIR".into(), folder.into()));
    variables.push((
        "CARGO_MANIFEST_PATH".into(),
        package.manifest_path.clone().into(),
    ));
    variables
}

fn text_of(fact: &Option<impl ToString>) -> String {
    fact.as_ref().map(ToString::to_string).unwrap_or_default()
}
