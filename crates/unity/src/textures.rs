//! Render textures and CustomRenderTextures.

use topdeck_shader::{Buffer, Rect};

use crate::yaml::{self, COMMON_FIELDS};

// Unity's GraphicsFormat.
pub(crate) const NO_FORMAT: u32 = 0;
pub(crate) const RGBA8: u32 = 8;
pub(crate) const RGBA32_UINT: u32 = 40;
pub(crate) const DEPTH16: u32 = 90;

pub(crate) fn render_texture(name: &str, width: u32, height: u32, colour_format: u32, depth_format: u32) -> String {
    yaml::RENDER_TEXTURE.file_start() + &texture_fields(name, width, height, colour_format, depth_format)
}

/// Runs the buffer's passes in every frame, with no script. `indices` has the position of each in the shader.
pub(crate) fn custom_render_texture(
    name: &str,
    buffer: &Buffer,
    format: u32,
    material: &str,
    indices: &[usize],
) -> String {
    let start = yaml::CUSTOM_RENDER_TEXTURE.file_start();
    let fields = texture_fields(name, buffer.width, buffer.height, format, NO_FORMAT);
    let zones =
        yaml::list(buffer.passes.iter().zip(indices).map(|(pass, &index)| zone(pass.rect, index, buffer.height)));
    format!(
        "{start}{fields}  m_Material: {material}
  m_InitSource: 0
  m_InitMaterial: {{fileID: 0}}
  m_InitColor: {{r: 0, g: 0, b: 0, a: 0}}
  m_InitTexture: {{fileID: 0}}
  m_UpdateMode: 1
  m_InitializationMode: 0
  m_UpdateZoneSpace: 1
  m_CurrentUpdateZoneSpace: 1
  m_UpdateZones:{zones}
  m_UpdatePeriod: 0
  m_ShaderPass: 0
  m_CubemapFaceMask: 4294967295
  m_DoubleBuffered: 1
  m_WrapUpdateZones: 0
"
    )
}

/// Unity's manual and its API disagree on whether a swap comes before its zone or after, so every zone has one.
fn zone(Rect { x, y, width, height }: Rect, pass_index: usize, buffer_height: u32) -> String {
    let centre_x = f64::from(x) + f64::from(width) / 2.0;
    // Centres count from the last row.
    let centre_y = f64::from(buffer_height - y) - f64::from(height) / 2.0;
    format!(
        "  - updateZoneCenter: {{x: {centre_x}, y: {centre_y}, z: 0.5}}
    updateZoneSize: {{x: {width}, y: {height}, z: 1}}
    rotation: 0
    passIndex: {pass_index}
    needSwap: 1"
    )
}

fn texture_fields(name: &str, width: u32, height: u32, colour_format: u32, depth_format: u32) -> String {
    // Any depth format will do for a camera, but state in another format would be wrong.
    let may_substitute = u8::from(depth_format != NO_FORMAT);
    format!(
        "{COMMON_FIELDS}  m_Name: {name}
  m_ImageContentsHash:
    serializedVersion: 2
    Hash: 00000000000000000000000000000000
  m_ForcedFallbackFormat: 4
  m_DownscaleFallback: 0
  m_IsAlphaChannelOptional: 0
  serializedVersion: 5
  m_Width: {width}
  m_Height: {height}
  m_AntiAliasing: 1
  m_MipCount: -1
  m_DepthStencilFormat: {depth_format}
  m_ColorFormat: {colour_format}
  m_MipMap: 0
  m_GenerateMips: 0
  m_SRGB: 0
  m_UseDynamicScale: 0
  m_BindMS: 0
  m_EnableCompatibleFormat: {may_substitute}
  m_EnableRandomWrite: 0
  m_TextureSettings:
    serializedVersion: 2
    m_FilterMode: 0
    m_Aniso: 0
    m_MipBias: 0
    m_WrapU: 1
    m_WrapV: 1
    m_WrapW: 1
  m_Dimension: 2
  m_VolumeDepth: 1
  m_ShadowSamplingMode: 2
"
    )
}
