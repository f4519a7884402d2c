//! Imports run one way: no module imports one that imports it, or takes a name from the crate's root.
//!
//! A `mod.rs` that re-exports its children counts as importing them, so they import from each other
//! and not from it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree, Visibility};

use crate::support::workspace;

type Segments = Vec<String>;

/// Every path that one file names.
#[derive(Default)]
struct Paths(Vec<Segments>);

impl Paths {
    fn add(&mut self, mut prefix: Segments, tree: &UseTree) {
        match tree {
            UseTree::Path(path) => {
                prefix.push(path.ident.to_string());
                return self.add(prefix, &path.tree);
            }
            UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|tree| self.add(prefix.clone(), tree));
            }
            UseTree::Name(name) => prefix.push(name.ident.to_string()),
            UseTree::Rename(rename) => prefix.push(rename.ident.to_string()),
            UseTree::Glob(_) => {}
        }
        self.0.push(prefix);
    }
}

impl Visit<'_> for Paths {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add(Vec::new(), &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.0.push(
                path.segments
                    .iter()
                    .map(|segment| segment.ident.to_string())
                    .collect(),
            );
        }
        visit::visit_path(self, path);
    }

    // Inline modules hold only tests and re-exports.
    fn visit_item_mod(&mut self, _: &ItemMod) {}

    fn visit_visibility(&mut self, _: &Visibility) {}
}

fn read_modules(folder: &Path, module: &[String], modules: &mut BTreeMap<Segments, Paths>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let own = match name.as_str() {
            "mod" | "lib" | "main" => module.to_vec(),
            _ => [module, &[name]].concat(),
        };
        if path.is_dir() {
            read_modules(&path, &own, modules);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let file = syn::parse_file(&fs::read_to_string(&path).unwrap()).unwrap();
            modules.entry(own).or_default().visit_file(&file);
        }
    }
}

/// The module that `path` leads into when `from` names it. For another crate's path, that is `from`.
fn module_of(path: &[String], from: &[String], modules: &BTreeMap<Segments, Paths>) -> Segments {
    let mut module = from.to_vec();
    for segment in path {
        match segment.as_str() {
            "crate" => module.clear(),
            "super" => drop(module.pop()),
            "self" => {}
            _ => {
                module.push(segment.clone());
                if !modules.contains_key(&module) {
                    module.pop();
                    break;
                }
            }
        }
    }
    module
}

fn faults(source: &Path) -> Vec<String> {
    let mut modules = BTreeMap::new();
    read_modules(source, &[], &mut modules);
    let (mut faults, mut imports) = (Vec::new(), BTreeSet::new());
    for (from, paths) in modules.iter().filter(|(module, _)| !module.is_empty()) {
        for path in &paths.0 {
            let to = module_of(path, from, &modules);
            if to.is_empty() {
                faults.push(format!(
                    "{} takes {} from the root",
                    from.join("::"),
                    path.join("::")
                ));
            } else if to != *from {
                imports.insert((from.clone(), to.clone()));
                // The two folders that hold them must not import each other either.
                let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
                if let (Some(from), Some(to)) = (from.get(..=shared), to.get(..=shared)) {
                    imports.insert((from.to_vec(), to.to_vec()));
                }
            }
        }
    }
    // An import is on no cycle if nothing leads to its start, or nothing leads on from its end.
    while let Some(open) = imports.iter().find(|(from, to)| {
        imports.iter().all(|other| other.1 != *from) || imports.iter().all(|other| other.0 != *to)
    }) {
        imports.remove(&open.clone());
    }
    let cyclic = imports
        .iter()
        .map(|(from, to)| format!("in a cycle, {} imports {}", from.join("::"), to.join("::")));
    faults.extend(cyclic);
    faults
}

fn crates_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(workspace().join(folder)).unwrap();
    entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.join("Cargo.toml").is_file() && path.join("src").is_dir())
}

#[test]
fn no_crate_has_an_import_cycle_or_takes_a_name_from_its_root() {
    let crates: Vec<_> = ["", "extensions", "examples", "tests", "benches"]
        .into_iter()
        .flat_map(crates_in)
        .collect();
    assert!(crates.contains(&workspace().join("tool-runtime")));
    let mut all = Vec::new();
    for folder in &crates {
        let name = folder.strip_prefix(workspace()).unwrap().display();
        let faults = faults(&folder.join("src"));
        all.extend(faults.iter().map(|fault| format!("{name}: {fault}")));
    }
    assert!(all.is_empty(), "\n{}\n", all.join("\n"));
}
