//! The .meta files that give each asset its GUID and say how Unity imports it.

use topdeck_shader::MAX_SIDE;

use crate::text::extension_of;
use crate::yaml::{self, COMMON_FIELDS, Class};

const NO_EXTERNALS: &str = "  externalObjects: {}\n";
const LAST_FIELDS: &str = "  userData: \n  assetBundleName: \n  assetBundleVariant: \n";

/// The first is the default. The others override it, so that no build's own settings apply.
const PLATFORMS: [&str; 4] = ["DefaultTexturePlatform", "Standalone", "Android", "iPhone"];
/// Unity's TextureImporterFormat.
const RGBA32: u32 = 4;

/// A folder has no contents.
pub(crate) fn of(path: &str, guid: &str, contents: Option<&[u8]>) -> String {
    let plain = |importer: &str, fields: &str| format!("{importer}:\n{NO_EXTERNALS}{fields}");
    let importer = match extension_of(path) {
        _ if contents.is_none() => plain("folderAsset: yes\nDefaultImporter", ""),
        "png" => format!("TextureImporter:\n{}", exact_texture_fields()),
        "asset" | "mat" | "renderTexture" | "preset" => plain(
            "NativeFormatImporter",
            &format!("  mainObjectFileID: {}\n", first_file_id(contents.unwrap_or_default())),
        ),
        "shader" => plain("ShaderImporter", "  defaultTextures: []\n  nonModifiableTextures: []\n"),
        "cginc" => plain("ShaderIncludeImporter", ""),
        "prefab" => plain("PrefabImporter", ""),
        "cs" => plain(
            "MonoImporter",
            "  serializedVersion: 2\n  defaultReferences: []\n  executionOrder: 0\n  icon: {instanceID: 0}\n",
        ),
        "asmdef" => plain("AssemblyDefinitionImporter", ""),
        "json" => plain("PackageManifestImporter", ""),
        "txt" => plain("TextScriptImporter", ""),
        _ => plain("DefaultImporter", ""),
    };
    format!("fileFormatVersion: 2\nguid: {guid}\n{importer}{LAST_FIELDS}")
}

fn first_file_id(asset: &[u8]) -> String {
    let id = asset.iter().skip_while(|&&byte| byte != b'&').skip(1).take_while(|byte| byte.is_ascii_digit());
    id.map(|&digit| char::from(digit)).collect()
}

/// No compression, mipmaps, resizing, filtering or colour conversion.
fn exact_texture_fields() -> String {
    let platforms = yaml::list(PLATFORMS.iter().enumerate().map(|(index, platform)| {
        format!(
            "  - serializedVersion: 3
    buildTarget: {platform}
    maxTextureSize: {MAX_SIDE}
    resizeAlgorithm: 0
    textureFormat: {RGBA32}
    textureCompression: 0
    compressionQuality: 50
    crunchedCompression: 0
    allowsAlphaSplitting: 0
    overridden: {}
    ignorePlatformSupport: 0
    androidETC2FallbackOverride: 0
    forceMaximumCompressionQuality_BC6H_BC7: 0",
            u8::from(index > 0)
        )
    }));
    format!("{}  platformSettings:{platforms}\n", include_str!("../templates/texture-importer.yaml"))
}

/// The same settings as a Preset, which a world builder applies to any other picture without a script.
pub(crate) fn exact_texture_preset(name: &str) -> String {
    const PRESET: Class = Class(181_963_792, "Preset");
    const PRESET_ID: u64 = 2_655_988_077_585_873_504;
    const TEXTURE_IMPORTER: u32 = 1006;

    let properties = yaml::list(preset_values().into_iter().map(|(path, value)| {
        format!(
            "  - target: {{fileID: 0}}
    propertyPath: {path}
    value: {value}
    objectReference: {{fileID: 0}}"
        )
    }));
    format!(
        "{}{}{COMMON_FIELDS}  m_Name: {name}
  m_TargetType:
    m_NativeTypeID: {TEXTURE_IMPORTER}
    m_ManagedTypePPtr: {{fileID: 0}}
    m_ManagedTypeFallback:\x20
  m_Properties:{properties}
",
        yaml::HEADER,
        PRESET.heading(PRESET_ID)
    )
}

fn preset_values() -> Vec<(String, String)> {
    let general = [
        ("m_EnableMipMap", 0),
        ("m_sRGBTexture", 0),
        ("m_StreamingMipmaps", 0),
        ("m_MaxTextureSize", MAX_SIDE),
        ("m_TextureSettings.m_FilterMode", 0),
        ("m_NPOTScale", 0),
        ("m_AlphaUsage", 1),
        ("m_AlphaIsTransparency", 0),
        ("m_TextureType", 0),
        ("m_TextureShape", 1),
        ("m_IgnorePngGamma", 1),
        ("m_PlatformSettings.Array.size", PLATFORMS.len() as u32),
    ];
    let mut values: Vec<_> = general.iter().map(|(path, value)| (path.to_string(), value.to_string())).collect();
    for (index, platform) in PLATFORMS.into_iter().enumerate() {
        let path = |field: &str| format!("m_PlatformSettings.Array.data[{index}].m_{field}");
        let numbers = [
            ("MaxTextureSize", MAX_SIDE),
            ("TextureFormat", RGBA32),
            ("TextureCompression", 0),
            ("CrunchedCompression", 0),
            ("Overridden", u32::from(index > 0)),
        ];
        values.push((path("BuildTarget"), platform.to_owned()));
        values.extend(numbers.map(|(field, value)| (path(field), value.to_string())));
    }
    values
}
