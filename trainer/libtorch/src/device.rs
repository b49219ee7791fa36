//! Where libtorch works.

use tafl_engine::Rules;
use tafl_evaluation::Shape;
use tafl_trainer::{Backend, Model, ModelState, Recipe};
use tch::{Cuda, Device, Kind, Tensor};

use crate::model::TorchModel;

/// libtorch, on one device.
pub struct Libtorch(Device);

/// A card that is too old for this libtorch is listed like any other, and fails at its first kernel.
fn can_compute(device: Device) -> bool {
    let product = Tensor::f_ones([2, 2], (Kind::Float, device)).and_then(|ones| ones.f_matmul(&ones));
    product.and_then(|product| product.f_double_value(&[0, 0])).is_ok()
}

impl Libtorch {
    /// On a GPU if there is one that works.
    pub fn best() -> Libtorch {
        Libtorch::cuda().or_else(|_| Libtorch::mps()).unwrap_or(Libtorch::cpu())
    }

    pub fn cpu() -> Libtorch {
        Libtorch(Device::Cpu)
    }

    /// On an NVIDIA GPU, or why that cannot be.
    pub fn cuda() -> Result<Libtorch, &'static str> {
        match (Cuda::is_available(), tch::utils::has_cuda()) {
            (true, _) if can_compute(Device::Cuda(0)) => Ok(Libtorch(Device::Cuda(0))),
            (true, _) => Err("libtorch cannot compute on this CUDA GPU, which may be too old for it, or full"),
            (_, true) => Err("libtorch finds no CUDA GPU with a working driver"),
            _ => Err("this libtorch was built without CUDA"),
        }
    }

    /// On an Apple GPU, or why that cannot be.
    pub fn mps() -> Result<Libtorch, &'static str> {
        let works = tch::utils::has_mps() && Tensor::f_zeros([1], (Kind::Float, Device::Mps)).is_ok();
        works.then_some(Libtorch(Device::Mps)).ok_or("libtorch finds no Apple GPU")
    }
}

impl Backend for Libtorch {
    fn device_name(&self) -> &'static str {
        match self.0 {
            Device::Cuda(_) => "cuda",
            Device::Mps => "mps",
            _ => "cpu",
        }
    }

    fn model(
        &self,
        shape: Shape,
        rules: &Rules,
        state: &ModelState,
        recipe: &Recipe,
        threads: usize,
    ) -> Box<dyn Model> {
        tch::set_num_threads(threads as i32);
        Box::new(TorchModel::new(shape, rules, state, recipe, self.0))
    }
}
