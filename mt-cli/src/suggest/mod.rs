//! `suggest`: proposes relations from a crate's signatures, tests them, and writes those that hold.

mod api;
mod candidate;
mod choose;
mod effects;
mod laws;
mod rank;
mod recipes;
mod trial;
mod values;
mod write;

use std::io::Write;
use std::path::{Path, PathBuf};

use cargo_metadata::{Edition, Metadata, Package, Target};
use clap::Args;

use crate::cargo::Selection;
use crate::{Finding, say};
use api::{Api, Function, Syntax};
use effects::Effects;
use trial::Bench;
use values::Values;

#[derive(Args)]
pub struct Options {
    /// Only these functions, types or modules. Naming a function or a type runs it even if it may have effects
    #[arg(value_name = "PATH::TO::ITEM")]
    items: Vec<String>,
    /// Write a new file, such as tests/suggested.rs [default: the terminal]
    #[arg(long, value_name = "FILE")]
    write: Option<PathBuf>,
    /// Keep the fewest relations that kill the same mutants; needs cargo-mutants
    #[arg(long)]
    audit: bool,
    /// A clone of metamorphic-testing [default: the one that the package uses, or that this tool came from]
    #[arg(long, value_name = "DIR")]
    library: Option<PathBuf>,
    /// Flags for cargo-mutants
    #[arg(last = true)]
    mutants_flags: Vec<String>,
    #[command(flatten)]
    selection: Selection,
}

fn subject<'a>(
    workspace: &'a Metadata,
    selection: &Selection,
) -> Result<(&'a Package, &'a Target), String> {
    let mut packages = Vec::from_iter(
        workspace
            .packages
            .iter()
            .filter(|package| selection.covers(&package.name)),
    );
    if packages.len() > 1 && selection.package.is_empty() {
        let defaults = workspace.workspace_default_packages();
        packages.retain(|package| defaults.contains(package));
    }
    let [package] = packages[..] else {
        let names = Vec::from_iter(
            workspace
                .packages
                .iter()
                .map(|package| package.name.as_str()),
        );
        return Err(format!(
            "suggest works on one package; name one of {} with --package",
            names.join(", ")
        ));
    };
    let library = package
        .targets
        .iter()
        .find(|target| target.is_lib() || target.is_rlib());
    library.map(|target| (package, target)).ok_or(format!(
        "{} has no library, so a test cannot call it; move its functions to src/lib.rs",
        package.name
    ))
}

/// Whether `item` is the function's path or its type's, with or without the start.
fn names_directly(item: &str, function: &Function) -> bool {
    let owner = function
        .path
        .rsplit_once("::")
        .filter(|_| function.owner.is_some())
        .map(|(owner, _)| owner);
    [Some(function.path.as_str()), owner]
        .into_iter()
        .flatten()
        .any(|path| format!("::{path}").ends_with(&format!("::{item}")))
}

fn is_within(item: &str, function: &Function) -> bool {
    format!("::{}::", function.path).contains(&format!("::{item}::"))
}

fn check_destination(path: &Path) -> Result<(), String> {
    match path.symlink_metadata() {
        Ok(_) => Err(format!(
            "{} exists, and is never overwritten; name another file, or delete it",
            path.display()
        )),
        Err(_) => Ok(()),
    }
}

fn deliver(code: &str, destination: Option<&Path>) -> Result<(), String> {
    let Some(path) = destination else {
        say(code);
        return Ok(());
    };
    let write = || {
        std::fs::create_dir_all(path.parent().unwrap_or(path))?;
        std::fs::File::create_new(path)?.write_all(code.as_bytes())
    };
    write().map_err(|error| {
        say(code);
        format!(
            "cannot write {}: {error}; the suggestions are above",
            path.display()
        )
    })?;
    eprintln!("wrote {}", path.display());
    Ok(())
}

pub fn suggest(options: &Options) -> Finding {
    options.write.as_deref().map_or(Ok(()), check_destination)?;
    if options.audit {
        crate::audit::check_version()?;
    }
    let workspace = options.selection.workspace()?;
    let (package, target) = subject(&workspace, &options.selection)?;
    let crate_name = target.name.replace('-', "_");
    eprintln!("building and reading a copy of {}", package.name);
    let bench = Bench::new(
        &workspace,
        package,
        &options.selection,
        options.library.as_deref(),
    )?;
    let document = bench.documentation(package, &crate_name)?;
    let mut api = Api::read(&document, &crate_name).ok_or_else(|| {
        format!("this toolchain's rustdoc writes JSON of format {}, which cannot be read; upgrade this tool, or run it with Rust 1.95: `cargo +1.95 metamorphic suggest`", document["format_version"])
    })?;
    api.crate_to_declare = (package.edition == Edition::E2015).then(|| crate_name.clone());
    let items = Vec::from_iter(
        options
            .items
            .iter()
            .map(|item| item.trim_start_matches("crate::")),
    );
    if let Some(item) = items.iter().find(|item| {
        !api.functions
            .iter()
            .any(|function| is_within(item, function))
    }) {
        return Err(format!(
            "`{item}` names no public function of {crate_name}, nor a type or module that has one; write a path such as `{crate_name}::parse`"
        ));
    }

    let effects = Effects::of(
        target
            .src_path
            .parent()
            .map_or(Path::new(""), AsRef::as_ref),
    );
    let objections = Vec::from_iter(api.functions.iter().map(|function| {
        effects
            .objection(function)
            .filter(|_| !items.iter().any(|item| names_directly(item, function)))
    }));
    let is_wanted = |function: &Function| {
        items.is_empty() || items.iter().any(|item| is_within(item, function))
    };
    for (function, objection) in api
        .functions
        .iter()
        .zip(&objections)
        .filter(|(function, _)| is_wanted(function))
    {
        objection
            .iter()
            .for_each(|objection| eprintln!("left out {}: {objection}", function.path));
    }
    eprintln!(
        "the other functions run on generated input; that they have no effects is a guess from their source"
    );
    let runnable = Vec::from_iter(
        api.functions
            .iter()
            .enumerate()
            .filter(|(position, _)| objections[*position].is_none()),
    );

    let mut values = Values::new(&api);
    recipes::find(&bench, &mut values, &runnable)?;
    let mut candidates = laws::propose(&values, &runnable);
    candidates.retain(|candidate| {
        candidate
            .functions
            .iter()
            .any(|&position| is_wanted(&api.functions[position]))
    });
    let results = bench.try_all("relations", &candidates, &values)?;
    let mut chosen = choose::choose(&candidates, &results, &api);

    let reason = |position: usize| {
        let function = &api.functions[position];
        let was_tried = || {
            candidates.iter().zip(&results).any(|(candidate, results)| {
                candidate.functions.contains(&position) && !results.is_empty()
            })
        };
        is_wanted(function).then(|| {
            match (&objections[position], values.binders(function, false)) {
                (Some(objection), _) => format!("{objection} (name it to run it)"),
                (_, Err(ty)) => format!("no generator was found for {ty}"),
                _ if function.parameters.is_empty() && function.syntax != Syntax::Method => {
                    "it takes no input".into()
                }
                _ if was_tried() => "no candidate both held and checked something".into(),
                _ => "no candidate compiled and ended in time".into(),
            }
        })
    };
    let mut written = write::file(&chosen, &values, &crate_name, &reason);
    if chosen.bugs.is_empty() && chosen.relations.is_empty() {
        return Err(format!(
            "found nothing to relate in {crate_name}; make functions with inputs and results public, turn on features, or name items that were left out\n{}",
            written.left_out.join("\n")
        ));
    }
    if options.audit && !chosen.relations.is_empty() {
        let before = written.related;
        chosen.relations = rank::strongest(
            &bench,
            &written.code,
            chosen.relations,
            &options.selection,
            &options.mutants_flags,
        )?;
        let reason = |position| {
            if before.contains(&position) {
                Some("its relations kill no further mutant".into())
            } else {
                reason(position)
            }
        };
        written = write::file(&chosen, &values, &crate_name, &reason);
    }
    for bug in &chosen.bugs {
        eprintln!("\nlikely bug: {}", bug.candidate.name);
        bug.lines().iter().for_each(|line| eprintln!("    {line}"));
    }
    let public = Vec::from_iter(
        api.functions
            .iter()
            .enumerate()
            .filter(|(_, function)| !function.is_standard && is_wanted(function)),
    );
    let related = public
        .iter()
        .filter(|(position, _)| written.related.contains(position))
        .count();
    eprintln!(
        "\n{} and {} likely bug(s), on {related} of {} public functions",
        crate::relations(chosen.relations.len()),
        chosen.bugs.len(),
        public.len()
    );
    deliver(&written.code, options.write.as_deref())?;
    Ok(true)
}
