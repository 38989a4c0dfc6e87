//! The Landlock half of the fence: no file can be changed, and no device opened.

use std::error::Error;

use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus,
    Scope, path_beneath_rules,
};

/// Whatever an older kernel lacks of this, the filter of system calls covers.
const WANTED: ABI = ABI::V6;

/// Merely to open another device can rewind a tape or arm a watchdog.
const HARMLESS_DEVICES: [&str; 4] = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"];

pub fn restrict() -> Result<(), Box<dyn Error>> {
    let top = std::fs::read_dir("/")?.flatten().map(|entry| entry.path());
    let readable = top
        .filter(|path| !path.ends_with("dev"))
        .chain(HARMLESS_DEVICES.map(Into::into))
        .chain(["/dev/shm".into()]);
    let status = Ruleset::default()
        .handle_access(AccessFs::from_all(WANTED))?
        .handle_access(AccessNet::from_all(WANTED))?
        .scope(Scope::from_all(WANTED))?
        .create()?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(WANTED)))?
        .restrict_self()?;
    if status.ruleset == RulesetStatus::NotEnforced {
        return Err("this kernel has no Landlock, which needs Linux 5.13 or later".into());
    }
    Ok(())
}
