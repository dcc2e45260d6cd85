//! Large zeroed arrays.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

use crate::error::{Error, Result};
use crate::text;

/// Smaller arrays come from the allocator.
const LEAST_MAPPED: usize = 1 << 20;

/// Touching fresh memory is a large part of a solve, and huge pages make it several times cheaper.
pub enum Buffer<T> {
    Heap(Vec<T>),
    Mapped(MmapMut, PhantomData<T>),
}

impl<T: Pod> Buffer<T> {
    pub fn zeroed(length: usize) -> Result<Self> {
        let bytes = length * size_of::<T>();
        if bytes < LEAST_MAPPED {
            return Ok(Buffer::Heap(vec![T::zeroed(); length]));
        }
        let map = MmapMut::map_anon(bytes).map_err(|cause| {
            let size = text::bytes(bytes as u128);
            Error::out_of_memory(format!(
                "the system refused {size} more of memory ({cause}); use a smaller board"
            ))
        })?;
        // Only a hint: without huge pages the solve is slower, and no less right.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Buffer::Mapped(map, PhantomData))
    }
}

impl<T> Default for Buffer<T> {
    fn default() -> Self {
        Buffer::Heap(Vec::new())
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        match self {
            Buffer::Heap(values) => values,
            Buffer::Mapped(map, _) => bytemuck::cast_slice(map),
        }
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Buffer::Heap(values) => values,
            Buffer::Mapped(map, _) => bytemuck::cast_slice_mut(map),
        }
    }
}
