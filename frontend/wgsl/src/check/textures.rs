//! The kinds of texture, and the texel formats.

use super::types::Scalar;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum TextureKind {
    D1,
    D2,
    D2Array,
    D3,
    Cube,
    CubeArray,
    Multisampled,
    Depth,
    DepthArray,
    DepthCube,
    DepthCubeArray,
    DepthMultisampled,
    External,
    Storage1d,
    Storage2d,
    Storage2dArray,
    Storage3d,
    TexelBuffer,
}

/// What a kind of texture takes in its template list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Takes {
    Nothing,
    SampledType,
    FormatAndAccess,
}

impl TextureKind {
    /// Each kind in order, with its name, and the components of its size and of its coordinates.
    const ALL: [(Self, &str, u8, u8); 18] = [
        (Self::D1, "texture_1d", 1, 1),
        (Self::D2, "texture_2d", 2, 2),
        (Self::D2Array, "texture_2d_array", 2, 2),
        (Self::D3, "texture_3d", 3, 3),
        (Self::Cube, "texture_cube", 2, 3),
        (Self::CubeArray, "texture_cube_array", 2, 3),
        (Self::Multisampled, "texture_multisampled_2d", 2, 2),
        (Self::Depth, "texture_depth_2d", 2, 2),
        (Self::DepthArray, "texture_depth_2d_array", 2, 2),
        (Self::DepthCube, "texture_depth_cube", 2, 3),
        (Self::DepthCubeArray, "texture_depth_cube_array", 2, 3),
        (
            Self::DepthMultisampled,
            "texture_depth_multisampled_2d",
            2,
            2,
        ),
        (Self::External, "texture_external", 2, 2),
        (Self::Storage1d, "texture_storage_1d", 1, 1),
        (Self::Storage2d, "texture_storage_2d", 2, 2),
        (Self::Storage2dArray, "texture_storage_2d_array", 2, 2),
        (Self::Storage3d, "texture_storage_3d", 3, 3),
        (Self::TexelBuffer, "texel_buffer", 1, 1),
    ];

    pub fn all() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().map(|(kind, ..)| kind)
    }

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub fn dimensions(self) -> u8 {
        Self::ALL[self as usize].2
    }

    pub fn coordinates(self) -> u8 {
        Self::ALL[self as usize].3
    }

    pub fn is_depth(self) -> bool {
        (Self::Depth as u8..Self::External as u8).contains(&(self as u8))
    }

    pub(super) fn takes(self) -> Takes {
        match self as u8 {
            kind if kind < Self::Depth as u8 => Takes::SampledType,
            kind if kind <= Self::External as u8 => Takes::Nothing,
            _ => Takes::FormatAndAccess,
        }
    }
}

/// The texel formats, by the type of their channels. `r64uint` is wgpu's.
const FORMATS: [(Scalar, &str); 4] = [
    (
        Scalar::F32,
        "rgba8unorm rgba8snorm bgra8unorm rgba16float rgba16unorm rgba16snorm rgba32float \
         r8unorm r8snorm r16unorm r16snorm r16float r32float rg8unorm rg8snorm rg16unorm rg16snorm \
         rg16float rg32float rgb10a2unorm rg11b10ufloat",
    ),
    (
        Scalar::U32,
        "rgba8uint rgba16uint rgba32uint r8uint r16uint r32uint rg8uint rg16uint rg32uint rgb10a2uint",
    ),
    (
        Scalar::I32,
        "rgba8sint rgba16sint rgba32sint r8sint r16sint r32sint rg8sint rg16sint rg32sint",
    ),
    (Scalar::U64, "r64uint"),
];

/// Each texel format, with the type of its channels.
pub(super) fn formats() -> impl Iterator<Item = (&'static str, Scalar)> {
    let named =
        |(scalar, names): (Scalar, &'static str)| names.split(' ').map(move |name| (name, scalar));
    FORMATS.into_iter().flat_map(named)
}
