//! Bytes in any encoding, as UTF-8.

use std::io::{self, BufRead, BufReader, Read};
use std::str::FromStr;

use encoding_rs::{Decoder, DecoderResult};

/// Stands for bytes that are no text. UTF-8 never has it, so a reader can find it and name its line.
pub(crate) const MALFORMED: u8 = 0xff;
const CHUNK_BYTES: usize = 1 << 16;

/// How a file without a byte-order mark is read.
#[derive(Clone, Copy, Debug)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Default for Encoding {
    fn default() -> Encoding {
        Encoding(encoding_rs::UTF_8)
    }
}

impl FromStr for Encoding {
    type Err = &'static str;

    fn from_str(label: &str) -> Result<Encoding, Self::Err> {
        let known = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        known.map(Encoding).ok_or("name one such as utf-8, utf-16le, windows-1252, macintosh or shift_jis")
    }
}

pub(crate) struct Decoded<R> {
    source: BufReader<R>,
    /// None once the source has ended.
    decoder: Option<Decoder>,
    chunk: io::Cursor<Vec<u8>>,
}

impl<R: Read> Decoded<R> {
    pub fn new(source: R, encoding: Encoding) -> Decoded<R> {
        let source = BufReader::with_capacity(CHUNK_BYTES, source);
        Decoded { source, decoder: Some(encoding.0.new_decoder()), chunk: io::Cursor::default() }
    }
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.chunk.fill_buf()?.is_empty() {
            let Some(decoder) = &mut self.decoder else { break };
            let input = self.source.fill_buf()?;
            let is_last = input.is_empty();
            let mut chunk = vec![0; CHUNK_BYTES];
            let (result, read, written) = decoder.decode_to_utf8_without_replacement(input, &mut chunk, is_last);
            self.source.consume(read);
            chunk.truncate(written);
            match result {
                DecoderResult::Malformed(..) => chunk.push(MALFORMED),
                DecoderResult::InputEmpty if is_last => self.decoder = None,
                _ => {}
            }
            self.chunk = io::Cursor::new(chunk);
        }
        self.chunk.read(buffer)
    }
}
