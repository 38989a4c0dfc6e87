//! Matches the arguments, generators and skips of a `use` with what its pack declares.

use syn::{Error, Result};

use super::Applied;
use crate::options::{Options, Replacement, suggest};
use crate::syntax::Binder;

impl Applied {
    /// Whether `replacement` stands for the whole argument, by the pack's name for it.
    pub fn is_replaced(&self, position: usize, replacement: &Replacement) -> bool {
        !self.calls(position, replacement)
            && replacement
                .target
                .is_ident(&self.manifest.parameters[position].name)
    }

    pub(super) fn calls(&self, position: usize, replacement: &Replacement) -> bool {
        crate::forms::paths_in(&self.values[position])
            .iter()
            .any(|(path, _)| replacement.replaces(path))
    }

    pub(super) fn bind(&mut self, options: &Options, binders: &[Binder]) -> Result<()> {
        let Self { used, manifest, .. } = self;
        let names = Vec::from_iter(
            manifest
                .parameters
                .iter()
                .map(|parameter| parameter.name.as_str()),
        );
        let signature = Vec::from_iter(
            manifest
                .parameters
                .iter()
                .map(|parameter| format!("{}: {}", parameter.name, parameter.signature)),
        )
        .join(", ");
        let mut values = vec![None; names.len()];
        for (position, argument) in used.arguments.iter().enumerate() {
            let at = match &argument.name {
                Some(name) => names
                    .iter()
                    .position(|known| name == known)
                    .ok_or_else(|| {
                        Error::new(
                            name.span(),
                            format!(
                                "this pack has no parameter `{name}`; {}",
                                suggest(&name.to_string(), &names)
                            ),
                        )
                    })?,
                None if position < names.len() => position,
                None => {
                    return Err(Error::new_spanned(
                        &argument.value,
                        format!("too many arguments; this pack takes `({signature})`"),
                    ));
                }
            };
            if values[at].replace(argument.value.clone()).is_some() {
                return Err(Error::new_spanned(
                    &argument.value,
                    format!("`{}` is given twice; remove one", names[at]),
                ));
            }
        }
        let missing = |at: usize| {
            Error::new(
                used.span,
                format!(
                    "missing the argument `{}`; this pack takes `({signature})`",
                    names[at]
                ),
            )
        };
        self.values = values
            .into_iter()
            .enumerate()
            .map(|(at, value)| value.ok_or_else(|| missing(at)))
            .collect::<Result<_>>()?;
        let inputs = Vec::from_iter(manifest.inputs.iter().map(|input| input.name.as_str()));
        let relations = Vec::from_iter(
            manifest
                .relations
                .iter()
                .map(|relation| relation.name.as_str()),
        );
        let generators = used
            .generators
            .iter()
            .map(|generator| (&generator.name, "input", &inputs));
        for (name, kind, known) in generators.chain(
            options
                .skip
                .iter()
                .map(|name| (name, "relation", &relations)),
        ) {
            if !known.iter().any(|known| name == known) {
                return Err(Error::new(
                    name.span(),
                    format!(
                        "this pack has no {kind} `{name}`; {}",
                        suggest(&name.to_string(), known)
                    ),
                ));
            }
        }
        if relations
            .iter()
            .all(|relation| options.skip.iter().any(|skipped| skipped == relation))
        {
            return Err(Error::new(
                used.span,
                "every relation of this pack is skipped, so it checks nothing; remove the `use`",
            ));
        }
        let inherited = binders
            .iter()
            .filter(|binder| inputs.iter().any(|input| binder.name == input));
        let inherited = Vec::from_iter(
            inherited
                .filter(|binder| used.generators.iter().all(|own| own.name != binder.name))
                .cloned(),
        );
        used.generators.extend(inherited);
        Ok(())
    }
}
