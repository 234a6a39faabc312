//! The items that show a searched line: over its art, behind it, through what covers it, and as a shadow.

use godot::classes::RenderingServer;
use keyline_core::sprites::{Bounds, Lighting};
use keyline_core::style::{Style, Units};

use super::Sight;
use super::shadow::Shadow;
use crate::sprites::borrow::{SPREAD, Setting, Turn};
use crate::sprites::draw::cover::Cover;
use crate::sprites::draw::ink::{Field, Ink, Rim};
use crate::sprites::draw::item::{Item, Stand};
use crate::sprites::draw::nudge::OpenTies;
use crate::sprites::draw::rig::Rig;
use crate::sprites::settings::{Appearance, Visibility};

/// The least draw index of a line. Those below it are left for shadows.
const FIRST: i32 = i32::MIN + Shadow::LEAD;

pub(super) struct Line {
    rank: i32,
    front: Ink,
    behind: Option<Ink>,
    hidden: Option<(Ink, Cover)>,
    shadow: Option<Shadow>,
    /// What the inks were last painted for. The units count only for a chain that has several.
    painted: Option<(Field, Lighting, [bool; 4], Option<Units>)>,
}

impl Line {
    pub fn new(rank: usize) -> Self {
        Self {
            rank: rank as i32,
            front: Ink::new(),
            behind: None,
            hidden: None,
            shadow: None,
            painted: None,
        }
    }

    /// Draws nothing until the next [`Self::draw`].
    pub fn rest(&mut self) {
        (self.behind, self.hidden, self.shadow, self.painted) = (None, None, None, None);
        self.front
            .item
            .draw(Bounds::EMPTY, *self.front.item.stand());
    }

    pub fn restyle(&mut self) {
        self.painted = None;
    }

    pub fn items(&self) -> impl Iterator<Item = &Item> {
        let others = [
            self.behind.as_ref(),
            self.hidden.as_ref().map(|it| &it.0),
            self.shadow.as_ref().map(|it| &it.ink),
        ];
        [&self.front]
            .into_iter()
            .chain(others.into_iter().flatten())
            .map(|it| &it.item)
    }

    /// `swept` is where on the canvas it may be drawn.
    pub fn draw(
        &mut self,
        field: &Field,
        swept: Bounds,
        sight: &Sight,
        (appearance, units): (&Appearance, Units),
        rig: &mut Rig,
    ) {
        let (reading, look, framing) = (sight.reading, &appearance.look, &field.framing);
        // Clockwise on screen, whichever way the root faces.
        let is_mirrored = sight.place.global.matrix2.determinant() < 0.0;
        let mut style = (look.style.unbroken(framing.least_width)).in_unit(look.style.unit, units);
        style.corners = field.corners;
        style.shadow_size = style.shadow_size.min(framing.most_blur);
        if is_mirrored {
            style = style.with_lines(|it| it.dash_speed *= -1.0);
        }
        let is_smooth = framing.samples > 1;
        let lighting = if appearance.unshaded {
            Lighting::Unshaded
        } else {
            reading.lighting
        };
        let ([first, last], area) = (self.stands(sight), framing.area());

        // It is sorted with the root, unless all of the art lies to one side of that.
        let own = Stand {
            z: if sight.beside.is_some() {
                last.z
            } else {
                0.max(first.z).min(last.z)
            },
            y: last.y.min(0.0).max((first.y + 1.0).min(last.y)),
            ..last
        };
        let shows = appearance.visibility != Visibility::Hidden;
        // A panel's shadow would lie over a line behind it.
        let is_panel = reading.is_gui && !reading.has_bare_text;
        // Under a parent that sorts by y, a line beside the root would not always come first.
        let is_sorted =
            || (sight.place.above.as_ref()).is_some_and(|it| it.node.is_y_sort_enabled());
        let is_last = sight.is_anchored || (sight.beside.is_some() && is_sorted());
        let must_lie_over = is_panel || appearance.on_top || is_last;
        let has_rim = framing.rim > 0.0 && style.wobble == 0.0;
        let goes_behind = shows && has_rim && first.z == own.z && !must_lie_over;
        let fills = style.fill_color[3] > 0.0 || style.inner_glow_width > 0.0 || style.has_flash();
        let has_front = shows && (fills || !goes_behind);
        // Whichever side the screen takes, the rim behind the art or the line over it closes the gap.
        let is_doubled = shows
            && has_rim
            && sight.open_ties != OpenTies::None
            && !is_smooth
            && first.z == own.z
            && !is_last;
        let is_doubled = is_doubled && !reading.has_bare_text;
        let (goes_behind, has_front) = (goes_behind || is_doubled, has_front || is_doubled);
        let onto_art = has_rim && must_lie_over && is_smooth;

        let state = (
            *field,
            lighting,
            [is_mirrored, goes_behind, onto_art, is_doubled],
            (!look.style.has_one_unit()).then_some(units),
        );
        let is_stale = self.painted.replace(state) != Some(state);
        match shows && style.has_shadow() {
            true => self.shadow.get_or_insert_with(Shadow::new).draw(
                (&style, look, lighting),
                (field, is_stale),
                style.shadow_shift(units.of(style.unit)),
                sight.place.global,
                (first, is_last),
            ),
            false => self.shadow = None,
        }
        if is_stale {
            let mut front = style;
            self.behind.take_if(|_| !goes_behind);
            if goes_behind {
                let outer = Style {
                    fill_color: [0.0; 4],
                    flash_color: [0.0; 4],
                    inner_glow_width: 0.0,
                    ..style
                };
                let ink = self.behind.get_or_insert_with(Ink::new);
                ink.paint(
                    (&outer, look),
                    field,
                    if is_doubled {
                        Rim::Only(framing.rim)
                    } else {
                        Rim::Under(framing.rim)
                    },
                    lighting,
                    None,
                );
                if !is_doubled {
                    front = front.first();
                    (front.color[3], front.glow_width) = (0.0, 0.0);
                }
            }
            if has_front {
                self.front.paint(
                    (&front, look),
                    field,
                    if onto_art { Rim::Onto } else { Rim::None },
                    lighting,
                    None,
                );
            }
        }
        self.behind
            .iter_mut()
            .for_each(|it| it.item.draw(area, first));
        let is_over_art = fills
            || style.reach(1.0, 1.0).inside > 0.0
            || appearance.visibility != Visibility::Visible;
        let stand = match appearance.on_top {
            true => Stand {
                z: last.z + 1,
                escapes: true,
                ..last
            },
            false if is_over_art => last,
            false => own,
        };
        self.front
            .item
            .draw(if has_front { area } else { Bounds::EMPTY }, stand);

        if appearance.visibility == Visibility::Visible || !sight.can_borrow {
            self.hidden = None;
            return;
        }
        let (ink, cover) = self
            .hidden
            .get_or_insert_with(|| (Ink::new(), Cover::new(sight.canvas.rid, rig)));
        let on_canvas = area.through(sight.place.global).union(swept);
        let covered = cover.draw(
            on_canvas,
            (&self.front.item, area),
            sight.place,
            sight.canvas,
            rig,
        );
        if covered.is_some() {
            let hidden = Style {
                fill_color: style.hidden_fill_color,
                flash_color: [0.0; 4],
                ..style.with_lines(|it| it.color = it.hidden_color)
            };
            ink.paint(
                (&hidden, look),
                field,
                Rim::None,
                Lighting::Unshaded,
                covered,
            );
            let changes = rig.script.during(Turn::Cover);
            // Its own parts that stand alone on the canvas may come after the wipe.
            for part in sight.parts.tops().skip(1).filter(|it| it.pose.is_some()) {
                changes.swap(part.item, Setting::Visible(false), Setting::Visible(true));
            }
            changes.swap(
                ink.item.rid(),
                Setting::Visible(false),
                Setting::Visible(true),
            );
        }
        let over_all = Stand {
            z: RenderingServer::CANVAS_ITEM_Z_MAX,
            is_z_relative: false,
            ..last
        };
        ink.item
            .draw(covered.map_or(Bounds::EMPTY, |_| area), over_all);
    }

    /// Just before all of the figure's art, and just after it.
    fn stands(&self, sight: &Sight) -> [Stand; 2] {
        let (reading, root) = (sight.reading, sight.parts.root());
        let tint = reading.tint.with_alpha(reading.tint.a * reading.fade.level);
        let after_all = i32::MAX - 1 + self.rank;
        let base = Stand {
            tint,
            light_mask: reading.light_mask,
            index: after_all,
            ..Stand::under(root.item)
        };
        if let Some(parent) = sight.beside {
            let beside = Stand {
                parent,
                transform: sight.place.local,
                z: root.node.get_z_index() + reading.z[1],
                is_z_relative: root.node.is_z_relative(),
                tint: tint * root.node.get_modulate(),
                layers: root.node.get_visibility_layer(),
                ..base
            };
            let z = beside.z + reading.z[0] - reading.z[1];
            return [
                Stand {
                    z,
                    index: FIRST + self.rank,
                    ..beside
                },
                beside,
            ];
        }
        let [top, bottom] = match root.node.is_y_sort_enabled() {
            // Whole numbers, which snapping leaves alone.
            true => [reading.y[0].ceil() - 1.0, reading.y[1].ceil()],
            false => [0.0; 2],
        };
        let mut first = Stand {
            z: reading.z[0],
            y: top,
            index: FIRST + self.rank,
            is_behind: true,
            ..base
        };
        let mut last = Stand {
            z: reading.z[1],
            y: bottom,
            ..base
        };
        if sight.is_spread {
            match reading.branches[0] {
                -2 => {}
                -1 => first.index = after_all,
                branch => (first.index, first.is_behind) = (branch * SPREAD - 1, false),
            }
            last.index = reading.branches[1].max(-1) * SPREAD + 1 + self.rank;
        }
        [first, last]
    }
}
