//! Where libtorch works.

use tafl_console::training::DeviceName;
use tafl_records::{Error, Result};
use tch::{Cuda, Device, Kind, Tensor};

fn has_mps() -> bool {
    tch::utils::has_mps() && Tensor::f_zeros([1], (Kind::Float, Device::Mps)).is_ok()
}

/// A device that was asked for by name and is absent is an error, never a quiet run on the CPU.
pub fn choose(name: DeviceName) -> Result<Device> {
    let absent = |flag: &str, cause: &str| Err(Error::input(flag, format_args!("{cause}; use --device cpu or auto")));
    match name {
        DeviceName::Auto | DeviceName::Cuda if Cuda::is_available() => Ok(Device::Cuda(0)),
        DeviceName::Auto | DeviceName::Mps if has_mps() => Ok(Device::Mps),
        DeviceName::Auto | DeviceName::Cpu => Ok(Device::Cpu),
        DeviceName::Cuda if tch::utils::has_cuda() => {
            absent("--device cuda", "libtorch finds no CUDA GPU with a working driver")
        }
        DeviceName::Cuda => absent("--device cuda", "this libtorch was built without CUDA"),
        DeviceName::Mps => absent("--device mps", "libtorch finds no Apple GPU"),
    }
}

pub fn name(device: Device) -> &'static str {
    match device {
        Device::Cuda(_) => "cuda",
        Device::Mps => "mps",
        _ => "cpu",
    }
}
