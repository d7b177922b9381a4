//! Outside readers take every asset, and every reference leads somewhere.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;

use yaml_rust2::Yaml;

use super::engine::Platform;
use super::engine::project::{BUILT_IN, Project, guid_of};
use super::engine::shaderlab;
use super::exports::{Export, brainfuck_design, printer};

const AWKWARD_NAME: &str = "\"魔法\": a/b #1 'x' */ {y}";
/// UdonSharp's `UdonSharpAssemblyDefinition`, the one script that comes from the SDK.
const SDK_SCRIPT: &str = "5136146375e9a0a498a72a0091b40cc1";

fn export(platform: Platform, name: &str) -> Export {
    Export::new(&brainfuck_design(platform, false), name, &[printer("A"), printer("B")], |options| options.udon = true)
}

/// The files that PyPI's extractor gives, each with the types that its parser finds there.
fn read_with_python(package: &[u8], folder: &Path) -> BTreeMap<String, Vec<String>> {
    let file = folder.join("computer.unitypackage");
    std::fs::write(&file, package).unwrap();
    let python = Path::new(env!("CARGO_TARGET_TMPDIR")).join("../readers/bin/python");
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/readers/read_package.py");
    let result =
        Command::new(&python).env("PYTHONUTF8", "1").arg(script).arg(file).arg(folder.join("project")).output();
    let result = result.unwrap_or_else(|_| panic!("{} is missing; `./dev test` installs it", python.display()));
    assert!(result.status.success(), "{}", String::from_utf8_lossy(&result.stderr));
    serde_json::from_slice(&result.stdout).unwrap()
}

#[test]
fn outside_readers_take_every_asset() {
    for (platform, name) in [(Platform::Windows, AWKWARD_NAME), (Platform::Android, "plain")] {
        let (export, folder) = (export(platform, name), tempfile::tempdir().unwrap());
        let (read, project) = (read_with_python(&export.bytes, folder.path()), export.project());
        let files = project.assets.iter().filter(|(_, asset)| asset.bytes.is_some());
        assert_eq!(read.len(), files.clone().count());
        for (guid, asset) in files {
            assert_eq!(std::fs::read(folder.path().join("project").join(&asset.path)).ok(), asset.bytes);
            if asset.bytes.as_ref().is_some_and(|bytes| bytes.starts_with(b"%YAML")) {
                let kinds: Vec<String> = project.objects(guid).unwrap().into_iter().map(|object| object.kind).collect();
                assert_eq!(read[&asset.path], kinds, "{}", asset.path);
            }
        }
    }
}

fn references(value: &Yaml) -> Vec<&Yaml> {
    match value {
        Yaml::Hash(_) if !value["fileID"].is_badvalue() => vec![value],
        Yaml::Hash(map) => map.values().flat_map(references).collect(),
        Yaml::Array(list) => list.iter().flat_map(references).collect(),
        _ => Vec::new(),
    }
}

/// Returns how many references it followed.
pub fn resolve_every_reference(project: &Project) -> usize {
    let is_native = |guid: &str| project.assets[guid].bytes.as_ref().is_some_and(|bytes| bytes.starts_with(b"%YAML"));
    let mut followed = 0;
    for object in project.assets.keys().filter(|guid| is_native(guid)).flat_map(|guid| project.objects(guid).unwrap()) {
        for reference in references(&object.fields) {
            if matches!(guid_of(reference), Some(BUILT_IN | SDK_SCRIPT)) {
                continue;
            }
            followed += usize::from(project.follow(&object, reference).unwrap().is_some());
            if let Some(guid) = guid_of(reference) {
                assert_eq!(reference["type"].as_i64(), Some(if is_native(guid) { 2 } else { 3 }));
            }
        }
    }
    followed
}

#[test]
fn two_computers_share_a_project_and_every_reference_resolves() {
    let exports = [export(Platform::Windows, AWKWARD_NAME), export(Platform::Android, "plain")];
    let mut project = Project::default();
    exports.iter().for_each(|export| project.import(&export.bytes));
    let apart: usize = exports.iter().map(|export| export.project().assets.len()).sum();
    let paths: BTreeSet<String> = project.assets.values().map(|asset| asset.path.to_lowercase()).collect();
    assert_eq!(paths.len(), apart, "no GUID and no path is used twice");
    for path in &paths {
        let (folder, _) = path.rsplit_once('/').unwrap();
        assert!(folder == "assets" || paths.contains(folder), "the folder of {path} has no GUID");
    }
    assert!(resolve_every_reference(&project) > 200);

    let shaders =
        project.ending_in(".shader").into_iter().map(|guid| shaderlab::parse(project.text(guid)).unwrap().name);
    let assemblies = project
        .ending_in(".asmdef")
        .into_iter()
        .map(|guid| serde_json::from_str::<serde_json::Value>(project.text(guid)).unwrap()["name"].to_string());
    let names: Vec<String> = shaders.chain(assemblies).collect();
    assert_eq!(names.iter().collect::<BTreeSet<_>>().len(), names.len(), "{names:?}");
    super::udon::compile(&project, tempfile::tempdir().unwrap().path(), &["-target:library"]);
}
