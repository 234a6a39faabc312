//! Two looks on one shape, where the lower shows through as the upper fades.

use super::Style;

/// Weakens `under` by the opacity of `top`, for two inks that are blended one after the other.
///
/// Blending alone would let the background through where both lie, so the narrower goes first and is
/// made stronger by what the wider will cover of it. Returns whether that one is `top`.
pub fn cross_fade(top: &mut Style, under: &mut Style) -> bool {
    under.opacity *= 1.0 - top.opacity;
    let is_top_first = top.breadth() < under.breadth();
    let (first, last) = if is_top_first {
        (top, under)
    } else {
        (under, top)
    };
    let bands = |it: &Style| Vec::from_iter(it.lines().map(|it| (it.first_gap(), it.width)));
    let has_gaps = last.any_line(|it| it.first_gap() > 0.0) && bands(first) != bands(last);
    let is_covered = first.placement == last.placement
        && !(has_gaps || last.has_dashes() || last.any_line(|it| it.adds));
    let alphas = last.lines().map(|it| it.modulated(it.color)[3]);
    let (line, fill) = (
        alphas.fold(1.0, f32::min),
        last.modulated(last.fill_color)[3],
    );
    let fill = fill * f32::from(!last.has_pattern());
    let boosts = [line * f32::from(is_covered), fill].map(|cover| 1.0 / (1.0 - cover).max(1e-3));
    // The opacity carries the greater boost, since no colour's alpha can pass 1.
    let most = boosts[0].max(boosts[1]);
    first.opacity = (first.opacity * most).min(1.0);
    *first = first.with_lines(|line| {
        line.color[3] *= boosts[0] / most;
        line.glow_color[3] /= most;
    });
    first.fill_color[3] *= boosts[1] / most;
    first.shadow_color[3] /= most;
    is_top_first
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_background_shows_where_both_lines_lie_and_each_has_its_share() {
        for (width, opacity) in [(1.0, 0.25), (2.0, 0.5), (5.0, 0.9)] {
            let style = |width, opacity| Style {
                width,
                opacity,
                ..Style::default()
            };
            let (mut top, mut under) = (style(width, opacity), style(2.0, 1.0));
            let is_top_first = cross_fade(&mut top, &mut under);
            let [top, under] = [top, under].map(|it| it.modulated(it.color)[3]);
            let top_share = if is_top_first {
                top * (1.0 - under)
            } else {
                top
            };
            assert!((top_share - opacity).abs() < 1e-5);
            assert!((1.0 - top) * (1.0 - under) < 1e-5);
        }
    }
}
