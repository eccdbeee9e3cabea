//! The frame around every stored value: a format byte, the payload, and a CRC-32.

use prost::Message;

/// Raise it with any change that an older sidecar would misread.
pub const FORMAT: u8 = 1;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum BadRecord {
    #[error("is corrupt")]
    Corrupt,
    #[error("has format {0}, but this sidecar knows only formats up to {FORMAT}: upgrade onereply")]
    Newer(u8),
}

pub fn encode(message: &impl Message) -> Vec<u8> {
    framed(message.encoded_len(), |buffer| message.encode_raw(buffer))
}

pub fn decode<M: Message + Default>(value: &[u8]) -> Result<M, BadRecord> {
    M::decode(payload(value)?).map_err(|_| BadRecord::Corrupt)
}

pub fn framed(length: usize, fill: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut buffer = Vec::with_capacity(length + 5);
    buffer.push(FORMAT);
    fill(&mut buffer);
    let checksum = crc32fast::hash(&buffer);
    buffer.extend(checksum.to_le_bytes());
    buffer
}

pub fn payload(value: &[u8]) -> Result<&[u8], BadRecord> {
    let (body, checksum) = value.split_last_chunk().ok_or(BadRecord::Corrupt)?;
    match body.split_first() {
        _ if crc32fast::hash(body).to_le_bytes() != *checksum => Err(BadRecord::Corrupt),
        Some((&FORMAT, payload)) => Ok(payload),
        Some((&format, _)) if format > FORMAT => Err(BadRecord::Newer(format)),
        _ => Err(BadRecord::Corrupt),
    }
}
