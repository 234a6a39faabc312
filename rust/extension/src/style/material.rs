//! The one cache of the materials that draw lines. Lines that look alike share one, and so a batch.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use godot::classes::{RenderingServer, ShaderMaterial};
use godot::prelude::*;
use keyline_core::style::{GpuStyle, MAX_LINES, Style};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::build::{Build, ShaderVariant};
use crate::engine::singleton::Singleton;

/// How many unused builds are kept, so that a style's material that comes and goes compiles once.
const SPARES: usize = 8;

/// The uniforms of each line's rows, in style.gdshaderinc and further.gdshaderinc.
const ROW_UNIFORMS: [&str; MAX_LINES] = ["style_rows", "second_rows", "third_rows"];

thread_local! {
    static CACHE: Singleton<RefCell<Cache>> = const { Singleton::new() };
}

/// A uniform's value. Numbers are kept as bits, so that it can be hashed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Uniform {
    Flag(bool),
    Float(u32),
    Vector([u32; 4]),
    Texture(Rid),
}

impl Uniform {
    pub fn float(value: f32) -> Self {
        Self::Float(value.to_bits())
    }

    /// A `vec2` or a `vec3` takes the first of these.
    pub fn vector(values: [f32; 4]) -> Self {
        Self::Vector(values.map(f32::to_bits))
    }

    fn to_variant(self) -> Variant {
        match self {
            Self::Flag(is_on) => is_on.to_variant(),
            Self::Float(bits) => f32::from_bits(bits).to_variant(),
            Self::Vector(bits) => Vector4::from_array(bits.map(f32::from_bits)).to_variant(),
            Self::Texture(rid) => rid.to_variant(),
        }
    }
}

type Rows = [[u32; 4]; GpuStyle::ROWS];

/// All that a shared material holds.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Contents {
    variant: ShaderVariant,
    /// Of each line.
    rows: SmallVec<[Rows; 1]>,
    uniforms: SmallVec<[(&'static str, Uniform); 4]>,
}

#[derive(Default)]
struct Cache {
    shared: FxHashMap<Contents, Weak<Entry>>,
    spares: VecDeque<(ShaderVariant, Build)>,
}

struct Entry {
    variant: ShaderVariant,
    /// Taken only as it is dropped.
    build: Option<Build>,
    /// Its key, if it is shared.
    contents: RefCell<Option<Contents>>,
    cache: Rc<RefCell<Cache>>,
}

impl Entry {
    fn new(variant: ShaderVariant) -> Rc<Self> {
        let cache = CACHE.with(|it| it.get_or_make(RefCell::default));
        let spare = {
            let spares = &mut cache.borrow_mut().spares;
            let index = spares.iter().position(|(other, _)| *other == variant);
            index.and_then(|index| spares.remove(index))
        };
        Rc::new(Self {
            build: Some(spare.map_or_else(|| Build::new(&variant), |(_, build)| build)),
            variant,
            contents: RefCell::default(),
            cache,
        })
    }

    fn material(&self) -> &Gd<ShaderMaterial> {
        &self.build.as_ref().expect("held until the drop").material
    }

    /// Sets uniforms on the server alone: nothing reads them back, and many change in every frame.
    #[expect(
        clippy::mutable_key_type,
        reason = "a painter is hashed by its identity"
    )]
    fn fill(self: &Rc<Self>, new: Contents) {
        let (mut server, rid) = (RenderingServer::singleton(), self.material().get_rid());
        let old = self.contents.replace(Some(new.clone()));
        if old.as_ref().is_none_or(|old| old.rows != new.rows) {
            for (name, rows) in ROW_UNIFORMS.into_iter().zip(&new.rows) {
                server.material_set_param(rid, name, &rows_of(rows).to_variant());
            }
            server.material_set_param(rid, "line_count", &(new.rows.len() as i32).to_variant());
        }
        // A new texture costs Forward+ a new set of uniforms, so only what differs is set.
        for uniform in &new.uniforms {
            if !old.iter().any(|old| old.uniforms.contains(uniform)) {
                server.material_set_param(rid, uniform.0, &uniform.1.to_variant());
            }
        }
        let shared = &mut self.cache.borrow_mut().shared;
        old.and_then(|old| shared.remove(&old));
        shared.insert(new, Rc::downgrade(self));
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        let mut cache = self.cache.borrow_mut();
        (self.contents.take()).and_then(|it| cache.shared.remove(&it));
        let build = self.build.take().filter(|_| self.variant.painter.is_some());
        (cache.spares).extend(build.map(|build| (self.variant.clone(), build)));
        let oldest = (cache.spares.len() > SPARES).then(|| cache.spares.pop_front());
        // Freeing a user's shader may run a script.
        drop(cache);
        drop(oldest);
    }
}

/// Godot converts the elements that are colours to the space of each viewport.
fn rows_of(rows: &Rows) -> VarArray {
    let row = |(index, bits): (usize, &[u32; 4])| match bits.map(f32::from_bits) {
        [r, g, b, a] if index < GpuStyle::COLORS.len() => Color::from_rgba(r, g, b, a).to_variant(),
        numbers => Vector4::from_array(numbers).to_variant(),
    };
    rows.iter().enumerate().map(row).collect()
}

/// Holds a material, for the main thread. The default holds none yet.
#[derive(Default)]
pub struct LineMaterial(Option<Rc<Entry>>);

impl LineMaterial {
    /// One that nothing shares, for a holder that sets all its uniforms itself.
    pub fn private(variant: ShaderVariant) -> (Self, Gd<ShaderMaterial>) {
        let entry = Entry::new(variant);
        let material = entry.material().clone();
        (Self(Some(entry)), material)
    }

    pub fn material(&self) -> Option<&Gd<ShaderMaterial>> {
        self.0.as_deref().map(Entry::material)
    }

    pub fn rid(&self) -> Rid {
        self.material().map_or(Rid::Invalid, |it| it.get_rid())
    }

    /// Holds the one that has `style` in the uniforms of style.gdshaderinc, and these others. The
    /// last is changed to suit if nothing else holds it, as under a tween.
    ///
    /// Returns whether it now has another RID.
    pub fn set(
        &mut self,
        variant: ShaderVariant,
        style: &Style,
        uniforms: &[(&'static str, Uniform)],
    ) -> bool {
        let pack = |line: Style| {
            let whole = Style {
                opacity: 1.0,
                ..line
            };
            let packed = GpuStyle {
                opacity: line.opacity,
                ..GpuStyle::new(&whole, variant.painter.is_some())
            };
            packed
                .rows(std::convert::identity)
                .map(|row| row.map(f32::to_bits))
        };
        let wanted = Contents {
            rows: style.lines().map(pack).collect(),
            variant,
            uniforms: uniforms.into(),
        };
        if (self.0.iter()).any(|it| it.contents.borrow().as_ref() == Some(&wanted)) {
            return false;
        }
        let cache = CACHE.with(Singleton::get);
        let known = cache.and_then(|it| it.borrow().shared.get(&wanted)?.upgrade());
        let entry = match (known, &self.0) {
            (Some(known), _) => known,
            (None, Some(own)) if Rc::strong_count(own) == 1 && own.variant == wanted.variant => {
                own.fill(wanted);
                return false;
            }
            (None, _) => {
                let entry = Entry::new(wanted.variant.clone());
                entry.fill(wanted);
                entry
            }
        };
        self.0 = Some(entry);
        true
    }
}
