//! A network on disk: a safetensors file with its format, rules and shape in the metadata.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use safetensors::tensor::{Dtype, SafeTensors, TensorView};
use tafl_engine::{Error, Rules};
use xxhash_rust::xxh3::Xxh3;

use super::{OUTPUT_BITS, Orbits, Shape, TENSOR_NAMES, Tensors, Weights};
use crate::vector::UNIT_BITS;

const FORMAT: u32 = 2;
/// Over twice the widest network on the largest board.
const MAX_BYTES: u64 = 64 << 20;

fn checksum(metadata: [&str; 3], tensors: Tensors<&[u8]>) -> String {
    let mut hasher = Xxh3::new();
    metadata.map(str::as_bytes).into_iter().chain(tensors.into_array()).for_each(|bytes| hasher.update(bytes));
    format!("{:016x}", hasher.digest())
}

/// The metadata comes out of a hash map in any order, and one network should be one file.
fn sort_header(mut file: Vec<u8>) -> Vec<u8> {
    if let Some(Ok(mut header)) =
        serde_json::Deserializer::from_slice(&file[8..]).into_iter::<serde_json::Value>().next()
    {
        header.sort_all_objects();
        let sorted = header.to_string();
        file[8..][..sorted.len()].copy_from_slice(sorted.as_bytes());
    }
    file
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("it is not a tafl network, or is damaged ({cause})"))
}

/// Every parameter, from one for each orbit.
fn unfolded(values: Tensors<Vec<i16>>, shape: Shape, rules: &Rules) -> Result<Tensors<Vec<i16>>, Error> {
    shape.check()?;
    let unfold =
        |(orbits, values): (Orbits, Vec<i16>)| (values.len() == orbits.count()).then(|| orbits.unfold(&values));
    shape
        .orbits(rules)
        .zip(values)
        .try_map(|tensor| unfold(tensor).ok_or_else(|| damaged("its tensors do not fit its shape")))
}

fn bytes_of(tensors: Tensors<Vec<i16>>) -> Tensors<Vec<u8>> {
    tensors.map(|values| values.into_iter().flat_map(i16::to_le_bytes).collect())
}

impl Weights {
    /// Reads a network file. Errors name it.
    pub fn load(path: &Path) -> Result<Weights, Error> {
        let read = || {
            let mut bytes = Vec::new();
            let file = std::fs::File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
            match file {
                Err(_) if path.is_dir() => Err(Error::new("this is a folder; name a file in it, such as best.net")),
                Err(error) => Err(Error::new(error.to_string())),
                Ok(length) if length as u64 > MAX_BYTES => Err(Error::new("a network is at most 64 MB")),
                Ok(_) => Weights::from_bytes(&bytes),
            }
        };
        read().map_err(|error| error.at(format_args!("network {}", path.display())))
    }

    /// Reads the contents of a network file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Weights, Error> {
        let (_, header) = SafeTensors::read_metadata(bytes).map_err(damaged)?;
        let entry = |key: &str| {
            header.metadata().as_ref().and_then(|map| map.get(key)).ok_or_else(|| damaged(format_args!("no `{key}`")))
        };
        let format: std::num::NonZeroU32 = entry("tafl_format")?.parse().map_err(damaged)?;
        Error::check_format(format.get().into(), FORMAT)?;
        let file = SafeTensors::deserialize(bytes).map_err(damaged)?;
        // One that is missing is empty, which the shape must bear out.
        let tensors = TENSOR_NAMES.map(|name| file.tensor(name).map_or(&[][..], |tensor| tensor.data()));
        let shape = entry(if format.get() == 1 { "inputs" } else { "shape" })?;
        let thrift = entry("thrift").map_or("", String::as_str);
        // A fuzzer could never get past the checksum to what lies behind it.
        if checksum([entry("rules")?, shape, thrift], tensors) != *entry("checksum")? && !cfg!(fuzzing) {
            return Err(damaged("its checksum is wrong"));
        }
        let values: Tensors<Vec<i16>> =
            tensors.map(|bytes| bytes.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect());
        let shape = if format.get() == 1 {
            let inputs = serde_json::from_str(shape).map_err(damaged)?;
            Shape { inputs, width: values.hidden_bias.len(), policy: false, views: false }
        } else {
            serde_json::from_str(shape).map_err(damaged)?
        };
        let rules = Rules::from_toml(entry("rules")?)?;
        let values = if entry("folded").is_ok() { unfolded(values, shape, &rules)? } else { values };
        let network = Weights::from_tensors(rules, shape, values)?;
        let thrift = if thrift.is_empty() { 0.0 } else { thrift.parse().map_err(damaged)? };
        Ok(network.with_thrift(thrift).with_origin(entry("origin").cloned().unwrap_or_default()))
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.file(self.tensors(), self.shape.dimensions(&self.rules), None)
    }

    /// The same, with only one parameter of each orbit if it is symmetric. That is a seventh of the size.
    pub fn to_folded_bytes(&self) -> Vec<u8> {
        let (orbits, tensors) = (self.shape.orbits(&self.rules), self.tensors());
        let folded = orbits.each_ref().zip(tensors.each_ref()).map(|(orbits, values)| orbits.fold(values));
        if orbits.zip(folded.each_ref()).map(|(orbits, values)| orbits.unfold(values)) != tensors {
            return self.to_bytes();
        }
        let dimensions = folded.each_ref().map(|values| vec![values.len()]);
        self.file(folded, dimensions, Some(("folded", "true".to_owned())))
    }

    fn file(
        &self,
        tensors: Tensors<Vec<i16>>,
        dimensions: Tensors<Vec<usize>>,
        mark: Option<(&str, String)>,
    ) -> Vec<u8> {
        let rules = self.rules.to_toml();
        let shape = serde_json::json!(self.shape).to_string();
        let (tensors, thrift) = (bytes_of(tensors), self.thrift_text());
        let metadata = [
            ("tafl_format", FORMAT.to_string()),
            ("checksum", checksum([&rules, &shape, &thrift], tensors.each_ref().map(Vec::as_slice))),
            ("rules", rules),
            ("shape", shape),
            ("thrift", thrift),
            ("origin", self.origin.clone()),
            ("hidden_scale", (1 << UNIT_BITS).to_string()),
            ("output_scale", (1 << OUTPUT_BITS).to_string()),
        ];
        let views = dimensions.zip(tensors.each_ref()).map(|(dimensions, bytes)| {
            TensorView::new(Dtype::I16, dimensions, bytes).expect("the dimensions were checked")
        });
        let views = TENSOR_NAMES.zip(views).into_array().into_iter().filter(|(_, view)| !view.data().is_empty());
        let metadata = HashMap::from_iter(metadata.into_iter().chain(mark).map(|(key, value)| (key.to_owned(), value)));
        sort_header(safetensors::serialize(views, Some(metadata)).expect("the header is small"))
    }

    /// A hash of its weights and thrift, by which a run records the network that played it.
    pub fn fingerprint(&self) -> String {
        checksum(["", "", &self.thrift_text()], bytes_of(self.tensors()).each_ref().map(Vec::as_slice))
    }

    fn thrift_text(&self) -> String {
        if self.thrift > 0.0 { self.thrift.to_string() } else { String::new() }
    }
}
