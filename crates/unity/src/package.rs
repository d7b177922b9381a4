//! A computer's assets, and the two forms in which Unity takes them.

use std::collections::BTreeMap;
use std::io;

use flate2::{Compression, GzBuilder};
use serde_json::{Value, json};

use crate::name::{Name, guid_for};
use crate::project::Files;
use crate::text::one_line;
use crate::{Costs, meta};

/// The file at the root of a VPM package.
pub const MANIFEST: &str = "package.json";

/// Any fixed time would do, but some readers take 0 for a mistake.
const ARCHIVE_TIME: u64 = 1_700_000_000;

/// A file or folder of a package, with its .meta.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Asset {
    /// Under the computer's folder, with `/` between its parts.
    pub path: String,
    pub guid: String,
    /// A folder has none.
    pub contents: Option<Vec<u8>>,
    pub meta: String,
}

/// An exported computer.
#[derive(Clone, Debug)]
pub struct Package {
    /// By path.
    pub assets: Vec<Asset>,
    pub costs: Costs,
    /// The path of the asset to drag into a scene.
    pub prefab: String,
    name: Name,
}

impl Package {
    pub(crate) fn new(name: Name, files: Files, prefab: String, costs: Costs) -> Self {
        let folders = files.keys().flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end]));
        let mut entries: BTreeMap<String, _> = folders.map(|path| (path.to_owned(), None)).collect();
        entries.extend(files.into_iter().map(|(path, contents)| (path, Some(contents))));
        let assets = entries.into_iter().map(|(path, contents)| asset(&name, path, contents)).collect();
        Self { assets, costs, prefab, name }
    }

    /// Where a .unitypackage puts the assets in a project.
    pub fn project_folder(&self) -> String {
        format!("Assets/{}", self.name.id())
    }

    /// The bytes of a .unitypackage.
    pub fn to_unitypackage(&self) -> Vec<u8> {
        self.archive().expect("writing to memory does not fail")
    }

    /// Entries are named by GUID and a path is only an entry's contents, so ustar's limits on names are never near.
    fn archive(&self) -> io::Result<Vec<u8>> {
        // Unity unpacks the tar to the name in the gzip header, and then looks for this one.
        let gzip = GzBuilder::new().filename("archtemp.tar").write(Vec::new(), Compression::default());
        let mut tar = tar::Builder::new(gzip);
        for asset in [&asset(&self.name, String::new(), None)].into_iter().chain(&self.assets) {
            let pathname = format!("{}/{}", self.project_folder(), asset.path);
            append(&mut tar, &format!("{}/", asset.guid), None)?;
            if let Some(contents) = &asset.contents {
                append(&mut tar, &format!("{}/asset", asset.guid), Some(contents))?;
            }
            append(&mut tar, &format!("{}/asset.meta", asset.guid), Some(asset.meta.as_bytes()))?;
            append(&mut tar, &format!("{}/pathname", asset.guid), Some(pathname.trim_end_matches('/').as_bytes()))?;
        }
        tar.into_inner()?.finish()
    }

    /// Every file of the VPM package, by path.
    pub fn to_vpm(&self) -> BTreeMap<String, Vec<u8>> {
        let manifest = asset(&self.name, MANIFEST.into(), Some(format!("{:#}\n", self.manifest()).into()));
        let mut files = BTreeMap::new();
        for asset in self.assets.iter().chain([&manifest]) {
            files.extend(asset.contents.clone().map(|contents| (asset.path.clone(), contents)));
            files.insert(format!("{}.meta", asset.path), asset.meta.clone().into_bytes());
        }
        files
    }

    fn manifest(&self) -> Value {
        let digests = self.assets.iter().map(|asset| (&asset.path, asset.contents.as_deref().map(digest)));
        json!({
            "name": self.name.package_id(),
            "displayName": one_line(&self.name.text),
            "version": "1.0.0",
            "description": "A computer in fragment shaders, exported by topdeck",
            "unity": "2022.3",
            "author": { "name": "topdeck", "email": "" },
            "url": "",
            // The first in which Udon has System.Text.Encoding.
            "vpmDependencies": { "com.vrchat.worlds": ">=3.5.2" },
            "topdeck": { "name": self.name.text, "assets": digests.collect::<BTreeMap<_, _>>() },
        })
    }
}

/// What an earlier export wrote to a folder, as its manifest lists it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Inventory {
    pub name: String,
    /// The digest of each file, by path. A folder has none. Each has a .meta beside it too.
    pub assets: BTreeMap<String, Option<String>>,
}

impl Inventory {
    /// `None` unless the manifest is one of ours, with paths that stay inside its folder.
    pub fn read(manifest: &[u8]) -> Option<Self> {
        let manifest: Value =
            serde_json::from_slice(manifest.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(manifest)).ok()?;
        let name = manifest["topdeck"]["name"].as_str()?.to_owned();
        let assets: BTreeMap<String, _> = serde_json::from_value(manifest["topdeck"]["assets"].clone()).ok()?;
        let is_plain = |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains(['\\', ':']);
        assets.keys().all(|path| path.split('/').all(is_plain)).then_some(Self { name, assets })
    }

    /// Whether the export wrote a file at `path`.
    pub fn lists(&self, path: &str) -> bool {
        let asset = path.strip_suffix(".meta").unwrap_or(path);
        asset == MANIFEST || self.assets.contains_key(asset)
    }

    /// Whether the file at `path` is still as it was written.
    pub fn is_unchanged(&self, path: &str, contents: &[u8]) -> bool {
        self.assets.get(path).is_some_and(|written| *written == Some(digest(contents)))
    }
}

/// Version control may change the ends of lines, so carriage returns do not count.
fn digest(contents: &[u8]) -> String {
    guid_for(contents.iter().copied().filter(|&byte| byte != b'\r').collect::<Vec<_>>())
}

fn asset(name: &Name, path: String, contents: Option<Vec<u8>>) -> Asset {
    let guid = name.guid(&path);
    Asset { meta: meta::of(&path, &guid, contents.as_deref()), path, guid, contents }
}

fn append(tar: &mut tar::Builder<impl io::Write>, path: &str, contents: Option<&[u8]>) -> io::Result<()> {
    let mut header = tar::Header::new_ustar();
    let (kind, mode) = match contents {
        Some(_) => (tar::EntryType::Regular, 0o644),
        None => (tar::EntryType::Directory, 0o755),
    };
    let contents = contents.unwrap_or_default();
    header.set_entry_type(kind);
    header.set_mode(mode);
    header.set_uid(0);
    header.set_gid(0);
    header.set_mtime(ARCHIVE_TIME);
    header.set_size(contents.len() as u64);
    tar.append_data(&mut header, path, contents)
}
