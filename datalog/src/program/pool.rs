//! Flat storage that can be written out as bytes and borrowed back without a copy.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::ops::{Deref, Index, Range};

use bytemuck::{CheckedBitPattern, NoUninit, Pod, Zeroable};

/// Items of one type. Each is made of 32-bit words, so pools can follow one another unpadded.
#[derive(Clone)]
pub struct Pool<T: Clone + 'static>(Cow<'static, [T]>);

/// A run of items in a [`Pool`].
pub type List<T> = Run<PhantomData<T>>;

/// Takes the marker rather than the item, so that it is plain data whatever the item is.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, packed)]
pub struct Run<Marker>([u32; 2], Marker);

/// A run of a program's text.
pub type Text = List<u8>;

impl<T> List<T> {
    pub fn new(range: Range<usize>) -> Self {
        Run([range.start as u32, range.end as u32], PhantomData)
    }

    pub fn range(self) -> Range<usize> {
        self.0[0] as usize..self.0[1] as usize
    }

    pub fn indices(self) -> Range<u32> {
        self.0[0]..self.0[1]
    }

    pub fn len(self) -> usize {
        (self.0[1] - self.0[0]) as usize
    }

    pub fn is_empty(self) -> bool {
        self.0[0] == self.0[1]
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self::new(0..0)
    }
}

impl<T: NoUninit + CheckedBitPattern> Pool<T> {
    pub fn add(&mut self, items: impl IntoIterator<Item = T>) -> List<T> {
        let start = self.len();
        self.edit().extend(items);
        List::new(start..self.len())
    }

    pub fn edit(&mut self) -> &mut Vec<T> {
        self.0.to_mut()
    }

    pub fn write(&self, image: &mut Vec<u8>) {
        write_bytes(bytemuck::cast_slice(self), image);
    }

    /// Borrows the pool at the start of `image`, and moves past it.
    pub fn read(image: &mut &'static [u8]) -> Option<Self> {
        let items = bytemuck::checked::try_cast_slice(read_bytes(image)?).ok()?;
        Some(Self(Cow::Borrowed(items)))
    }
}

pub(super) fn write_bytes(bytes: &[u8], image: &mut Vec<u8>) {
    image.extend((bytes.len() as u32).to_ne_bytes());
    image.extend(bytes);
}

pub(super) fn read_bytes(image: &mut &'static [u8]) -> Option<&'static [u8]> {
    let (length, rest) = image.split_first_chunk()?;
    let (bytes, rest) = rest.split_at_checked(u32::from_ne_bytes(*length) as usize)?;
    *image = rest;
    Some(bytes)
}

impl<T: Clone> Default for Pool<T> {
    fn default() -> Self {
        Self(Cow::Borrowed(&[]))
    }
}

impl<T: Clone> Deref for Pool<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Clone> Index<List<T>> for Pool<T> {
    type Output = [T];

    fn index(&self, list: List<T>) -> &[T] {
        &self.0[list.range()]
    }
}

impl<T: Clone> Index<u32> for Pool<T> {
    type Output = T;

    fn index(&self, index: u32) -> &T {
        &self.0[index as usize]
    }
}

/// Declares a struct of pools, with `write` and `read` for all of them in order.
macro_rules! pools {
    ($(#[$doc:meta])* struct $name:ident { $($(#[$about:meta])* $field:ident: $pool:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Default)]
        pub(crate) struct $name {
            $($(#[$about])* pub $field: $pool,)*
        }

        impl $name {
            pub fn write(&self, image: &mut Vec<u8>) {
                $(self.$field.write(image);)*
            }

            pub fn read(image: &mut &'static [u8]) -> Option<Self> {
                Some(Self { $($field: <$pool>::read(image)?,)* })
            }
        }
    };
}
pub(crate) use pools;

/// Declares structs that can live in a [`Pool`].
macro_rules! records {
    ($($(#[$doc:meta])* struct $name:ident { $($(#[$about:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, bytemuck::NoUninit, bytemuck::CheckedBitPattern)]
        #[repr(C)]
        pub(crate) struct $name {
            $($(#[$about])* pub $field: $type,)*
        }
    )*};
}
pub(crate) use records;
