//! `suggest`: proposes relations from a crate's signatures and docs, tests them, and writes those
//! that hold.

mod api;
mod binder;
mod bugs;
mod candidate;
mod choose;
mod claim;
mod examples;
mod expr;
mod fence;
mod inputs;
mod laws;
mod parts;
mod probes;
mod rank;
mod recipe;
mod scope;
mod trial;
mod write;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use cargo_metadata::Edition;
use clap::Args;
use mt_core::text::{cut, printable};

use crate::cargo::Selection;
use crate::output::{Finding, relations, say};
use api::Api;
use candidate::Candidate;
use choose::Chosen;
use examples::Examples;
use inputs::{Breadth, Inputs, needed};
use scope::Scope;
use trial::{Fate, ScratchCrate, Trials};

const EFFECTS: &str = "it has effects, on files, the network or processes";

#[derive(Args)]
pub struct Options {
    /// Only these functions, types or modules. Naming a function or a type runs it even if it is unsafe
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
    launch: fence::Launch,
    #[command(flatten)]
    selection: Selection,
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

fn read(scratch: &ScratchCrate, crate_name: &str) -> Result<(Api, Examples), String> {
    let document = scratch.documentation(crate_name)?;
    let mut api = Api::read(&document, crate_name).ok_or_else(|| {
        format!("this toolchain's rustdoc writes JSON of format {}, which cannot be read; upgrade this tool, or run it with Rust 1.95: `cargo +1.95 metamorphic suggest`", document["format_version"])
    })?;
    api.crate_to_declare = (scratch.package.edition == Edition::E2015).then(|| crate_name.into());
    let folder = scratch.package_folder();
    let targets = scratch
        .package
        .targets
        .iter()
        .filter(|one| one.is_lib() || one.is_rlib() || one.is_test());
    let folders = BTreeSet::from_iter(targets.filter_map(|one| one.src_path.parent()));
    let files = folders.iter().flat_map(|one| trial::files_in(one.as_ref()));
    let sources = files.filter(|path| path.extension().is_some_and(|end| end == "rs"));
    let examples = Examples::read(&api.examples, folder, sources);
    Ok((api, examples))
}

/// Why a function that may be run is in no relation.
fn why_unrelated(position: usize, inputs: &Inputs<'_>, tried: &[(&Candidate, &Fate)]) -> String {
    let function = &inputs.api.functions[position];
    let own = tried
        .iter()
        .filter(|(one, _)| one.functions.contains(&position));
    let stall = own.clone().find_map(|(_, fate)| match fate {
        Fate::Stalled(stall) => Some((stall.cause, stall.input.as_ref()?)),
        _ => None,
    });
    match (inputs.binders(function, Breadth::USUAL), stall) {
        (Err(ty), _) => format!("no generator was found for {ty}"),
        (_, Some((cause, input))) => format!("it {} on {}", cause.words(), cut(input, 80)),
        _ if function.parameters.is_empty() => "it takes no input".into(),
        _ if { own }.any(|(_, fate)| !fate.results().is_empty()) => {
            "no candidate both held and checked something".into()
        }
        _ => "no candidate compiled and ended in time".into(),
    }
}

fn summarise(chosen: &Chosen, related: usize, public: usize) {
    for bug in &chosen.bugs {
        eprintln!("\nlikely bug: {}", bug.candidate.name);
        if let Some(quote) = &bug.candidate.quote {
            eprintln!("    the documentation says: \"{}\"", printable(quote));
        }
        bug.lines().iter().for_each(|line| eprintln!("    {line}"));
    }
    eprintln!(
        "\n{} and {} likely bug(s), on {related} of {public} public functions",
        relations(chosen.relations.len()),
        chosen.bugs.len(),
    );
}

fn set_up(options: &Options) -> Result<(Trials, String), String> {
    if let Some(path) = options
        .write
        .as_ref()
        .filter(|path| path.symlink_metadata().is_ok())
    {
        return Err(format!(
            "{} exists, and is never overwritten; name another file, or delete it",
            path.display()
        ));
    }
    if options.audit {
        crate::audit::check_version()?;
    }
    let workspace = options.selection.workspace()?;
    let (package, target) = scope::package(&workspace, &options.selection)?;
    eprintln!("building and reading {}", package.name);
    let library = options.library.as_deref();
    let trials = Trials::new(ScratchCrate::new(
        &workspace,
        package,
        &options.selection,
        library,
    )?)?;
    if let Some(reason) = &trials.launcher.no_fence {
        let warning = format!(
            "there is no fence to keep a function from files, the network and other processes ({reason}), so only the items that you name are run"
        );
        if options.items.is_empty() {
            return Err(format!(
                "{warning}; name functions, types or modules that are safe on any input, as in `cargo metamorphic suggest parse Cache`"
            ));
        }
        eprintln!("warning: {warning}");
    }
    Ok((trials, target.name.replace('-', "_")))
}

pub fn suggest(options: &Options) -> Finding {
    options.launch.become_program_if_asked()?;
    let (mut trials, crate_name) = set_up(options)?;
    let (api, examples) = read(&trials.scratch, &crate_name)?;
    let scope = Scope::new(
        &options.items,
        &api,
        &crate_name,
        trials.launcher.no_fence.is_none(),
    )?;
    let is_wanted = |position: &usize| scope.wants(&api.functions[*position]);
    let mut usable = Vec::from_iter(0..api.functions.len());
    usable.retain(|&position| scope.objection(&api.functions[position]).is_none());

    let mut inputs = Inputs::new(&api, &examples);
    probes::find_recipes(&mut trials, &mut inputs, &usable)?;
    usable.retain(|position| !trials.effects.contains(position));
    let mut candidates = laws::propose(&inputs, &usable);
    candidates.retain(|candidate| candidate.functions.iter().any(is_wanted));
    let fates = trials.run("relations", &candidates, &inputs)?;

    // The written tests have no fence, so nothing in them may reach a function that was stopped.
    let helpers = inputs.helpers();
    let is_harmless = |(candidate, _): &(&Candidate, &Fate)| {
        let used = needed(&helpers, candidate.names())
            .into_iter()
            .chain(&candidate.helpers);
        let mut called = used
            .flat_map(|helper| &helper.functions)
            .chain(&candidate.functions);
        !called.any(|position| trials.effects.contains(position))
    };
    let tried = Vec::from_iter(candidates.iter().zip(&fates).filter(is_harmless));
    let mut chosen = choose::choose(tried.iter().copied(), &api);
    for &position in &trials.effects {
        eprintln!("left out {}: {EFFECTS}", api.functions[position].path);
    }

    let reason = |position: usize| {
        let objection = scope.objection(&api.functions[position]);
        let objection = objection.or(trials.effects.contains(&position).then_some(EFFECTS));
        is_wanted(&position).then(|| {
            objection.map_or_else(|| why_unrelated(position, &inputs, &tried), String::from)
        })
    };
    let mut written = write::file(&chosen, &inputs, &crate_name, &reason);
    if chosen.bugs.is_empty() && chosen.relations.is_empty() {
        return Err(format!(
            "found nothing to relate in {crate_name}; make functions with inputs and results public, or turn on features\n{}",
            written.left_out.join("\n")
        ));
    }
    if options.audit && !chosen.relations.is_empty() {
        let flags = &options.mutants_flags;
        chosen.relations = rank::strongest(
            &trials,
            &written.code,
            chosen.relations,
            &options.selection,
            flags,
        )?;
        let before = written.related;
        let reason = |position| match before.contains(&position) {
            true => Some("its relations kill no further mutant".into()),
            false => reason(position),
        };
        written = write::file(&chosen, &inputs, &crate_name, &reason);
    }
    let public =
        (0..api.functions.len()).filter(|at| !api.functions[*at].is_standard && is_wanted(at));
    let related = public.clone().filter(|at| written.related.contains(at));
    summarise(&chosen, related.count(), public.count());
    let code = write::formatted(&written.code, &trials.scratch.package).unwrap_or(written.code);
    deliver(&code, options.write.as_deref())?;
    Ok(true)
}
