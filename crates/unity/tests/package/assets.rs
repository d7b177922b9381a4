//! Zones, materials, cameras and costs, for every machine.

use std::collections::HashSet;

use topdeck_shader::{Encoding, Picture, brainfuck};
use topdeck_unity::{Asset, ExportError, Package, export};
use yaml_rust2::Yaml;

use super::{Export, asset, brainfuck_computer, ending_in, named, number, objects, options, text};

fn follow<'a>(package: &'a Package, reference: &Yaml) -> Option<&'a Asset> {
    let guid = reference["guid"].as_str()?;
    Some(package.assets.iter().find(|asset| asset.guid == guid).unwrap())
}

/// Each property with its texture.
fn textures<'a>(package: &'a Package, material: &Asset) -> Vec<(String, Option<&'a Asset>)> {
    let material = &objects(material, "Material")[0];
    let entries = material["m_SavedProperties"]["m_TexEnvs"].as_vec().unwrap().iter();
    let entries = entries.map(|entry| entry.as_hash().unwrap().front().unwrap());
    entries.map(|(name, slot)| (name.as_str().unwrap().to_owned(), follow(package, &slot["m_Texture"]))).collect()
}

pub(super) fn every_pass_is_a_zone_with_a_swap(Export { label, graph, package }: &Export) {
    for buffer in &graph.buffers {
        let path = format!("runtime/buffers/{}.asset", buffer.name.replace('_', ""));
        let file = package.assets.iter().find(|it| it.path.to_lowercase() == path).unwrap();
        let texture = &objects(file, "CustomRenderTexture")[0];
        let material = &objects(follow(package, &texture["m_Material"]).unwrap(), "Material")[0];
        let shader = text(follow(package, &material["m_Shader"]).unwrap());
        let passes: Vec<_> = shader.lines().filter_map(|line| line.trim().strip_prefix("Name ")).collect();

        let zones = texture["m_UpdateZones"].as_vec().unwrap();
        assert_eq!(zones.len(), buffer.passes.len(), "{label}");
        for (zone, pass) in zones.iter().zip(&buffer.passes) {
            let [x, y] = ["x", "y"].map(|axis| number(&zone["updateZoneCenter"][axis]));
            let [width, height] = ["x", "y"].map(|axis| number(&zone["updateZoneSize"][axis]));
            let rect = [x - width / 2.0, number(&texture["m_Height"]) - y - height / 2.0, width, height];
            assert_eq!(rect, [pass.rect.x, pass.rect.y, pass.rect.width, pass.rect.height].map(f64::from));
            assert_eq!(passes[number(&zone["passIndex"]) as usize], format!("{:?}", pass.entry), "{label}");
            assert_eq!(number(&zone["needSwap"]), 1.0);
        }
    }
}

pub(super) fn one_material_takes_the_cartridge(Export { label, package, .. }: &Export) {
    let has_slot = |it: &&Asset| textures(package, it).iter().any(|(name, _)| name == "_PictureCartridge");
    let with_slot: Vec<_> = ending_in(package, ".mat").filter(has_slot).map(|it| it.path.as_str()).collect();
    assert_eq!(with_slot, ["Cartridge.mat"], "{label}");
    for file in ending_in(package, ".mat").filter(|it| it.path != "Cartridge.mat") {
        let material = &objects(file, "Material")[0];
        let needs_it = text(follow(package, &material["m_Shader"]).unwrap()).contains("_PictureCartridge");
        let parent = follow(package, &material["m_Parent"]).map(|it| it.path.as_str());
        assert_eq!(parent, needs_it.then_some("Cartridge.mat"), "{label}: {}", file.path);
    }
}

/// Unity leaves out of a build what the scene does not refer to, and cannot order a texture after itself.
pub(super) fn the_prefab_leads_to_every_runtime_asset_and_no_buffer_holds_itself(
    Export { label, package, .. }: &Export,
) {
    let (mut reached, mut waiting) = (HashSet::new(), vec![asset(package, &package.prefab)]);
    while let Some(next) = waiting.pop() {
        let contents = String::from_utf8_lossy(next.contents.as_ref().unwrap());
        waiting.extend(package.assets.iter().filter(|it| contents.contains(&it.guid) && reached.insert(&it.path)));
    }
    for ending in [".asset", ".mat", ".shader", ".renderTexture", "Rom.png", "Link.png"] {
        ending_in(package, ending).for_each(|it| assert!(reached.contains(&it.path), "{label}: {}", it.path));
    }
    for buffer in ending_in(package, ".asset") {
        let material = follow(package, &objects(buffer, "CustomRenderTexture")[0]["m_Material"]).unwrap();
        assert!(textures(package, material).iter().all(|(_, it)| *it != Some(buffer)), "{label}: {}", buffer.path);
    }
}

#[test]
fn the_prefab_has_no_script_and_two_cameras_that_share_a_texture() {
    let package = named("hanoi");
    assert_eq!(ending_in(&package, ".cs").count(), 0);
    let prefab = asset(&package, &package.prefab);
    assert!(objects(prefab, "MonoBehaviour").is_empty());

    let target = asset(&package, "Runtime/Pictures/Camera.renderTexture");
    let height = number(&objects(target, "RenderTexture")[0]["m_Height"]);
    let rows = |camera: &Yaml| {
        assert_eq!(follow(&package, &camera["m_TargetTexture"]), Some(target));
        let [bottom, rows] = ["y", "height"].map(|it| number(&camera["m_NormalizedViewPortRect"][it]) * height);
        (bottom.round(), (bottom + rows).round())
    };
    let rows: Vec<_> = objects(prefab, "Camera").iter().map(rows).collect();
    assert_eq!(rows, [(height - 60.0, height), (0.0, height - 60.0)]);
}

/// A body that passed through the keyboard would press a key, but the pads are for standing in.
#[test]
fn the_casings_and_nothing_else_are_solid() {
    let package = named("hanoi");
    let prefab = asset(&package, &package.prefab);
    let holders = |objects: Vec<Yaml>| objects.iter().map(|it| it["m_GameObject"].clone()).collect::<Vec<_>>();
    let mut cubes = objects(prefab, "MeshFilter");
    cubes.retain(|filter| filter["m_Mesh"]["fileID"].as_i64() == Some(10202));
    assert_eq!(cubes.len(), 4);
    assert_eq!(holders(objects(prefab, "BoxCollider")), holders(cubes));
}

pub(super) fn the_costs_are_those_of_the_files(Export { label, package, .. }: &Export) {
    let (mut memory, mut copied, mut swaps) = (0, 0, 0);
    for file in ending_in(package, ".asset").chain(ending_in(package, ".renderTexture")) {
        let texture = &[objects(file, "CustomRenderTexture"), objects(file, "RenderTexture")].concat()[0];
        let texel = |field: &str| match number(&texture[field]) as u32 {
            0 => 0,
            90 => 2,
            8 => 4,
            40 => 16,
            other => panic!("format {other}"),
        };
        let texels = (number(&texture["m_Width"]) * number(&texture["m_Height"])) as u64;
        let bytes = texels * (texel("m_ColorFormat") + texel("m_DepthStencilFormat"));
        let zones = texture["m_UpdateZones"].as_vec().map_or(0, Vec::len) as u64;
        memory += if zones > 0 { 2 * bytes } else { bytes };
        copied += zones * bytes;
        swaps += zones;
    }
    for picture in ending_in(package, ".png").filter(|it| it.path.starts_with("Runtime/")) {
        memory += Picture::decode(picture.contents.as_ref().unwrap()).unwrap().rgba.len() as u64;
    }
    let costs = package.costs;
    assert_eq!((costs.video_memory, costs.copied_a_frame, costs.swaps_a_frame), (memory, copied, swaps), "{label}");
}

#[test]
fn a_quest_has_limits_that_a_pc_has_not() {
    let export = |encoding, cells, work| {
        let design = brainfuck::BrainfuckDesign { cells, work, ..brainfuck_computer(encoding) };
        export(&design, &options("big", "+.")).map(drop)
    };
    for (cells, work, words) in [(2_000_000, 65_536, "MiB a frame, and"), (16, 1 << 20, "passes a frame, and")] {
        let error = export(Encoding::Rgba8, cells, work).unwrap_err();
        assert!(matches!(error, ExportError::TooLargeForQuest { .. }) && error.to_string().contains(words), "{error}");
        assert_eq!(export(Encoding::Rgba32Uint, cells, work), Ok(()));
    }
}
