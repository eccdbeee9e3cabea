//! The gRPC API of onereply: generated types, and how to reach a sidecar.

pub mod connect;

#[allow(clippy::large_enum_variant)]
pub mod v1 {
    tonic::include_proto!("onereply.v1");
}

/// The encoded descriptors of the API, for server reflection.
pub const DESCRIPTORS: &[u8] = tonic::include_file_descriptor_set!("descriptors");
