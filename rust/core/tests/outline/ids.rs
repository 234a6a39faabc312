use std::collections::{HashMap, HashSet};

use keyline_core::outline::ids::{IdPool, OutlineId};
use proptest::collection::{hash_set, vec};
use proptest::prelude::*;

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn ids_are_distinct_and_last_while_asked_for(frames in vec(hash_set(0..40u8, 0..40), 1..20)) {
        let mut pool = IdPool::default();
        let mut last = HashMap::new();
        for keys in frames {
            let ids: HashMap<_, _> = keys.iter().map(|key| (*key, pool.id(*key).unwrap())).collect();
            prop_assert_eq!(ids.values().collect::<HashSet<_>>().len(), keys.len());
            prop_assert!(ids.values().all(|id| (1..=40).contains(&id.0)));
            prop_assert!(ids.iter().all(|(key, id)| last.get(key).is_none_or(|old| old == id)));
            pool.end_frame();
            last = ids;
        }
    }
}

#[test]
fn a_full_pool_refuses_until_a_frame_frees_ids() {
    let mut pool = IdPool::default();
    let highest = (0..OutlineId::LIMIT).map(|key| pool.id(key).unwrap()).max();
    assert_eq!(highest, Some(OutlineId(OutlineId::SKIP.0 - 1)));
    assert_eq!(pool.id(usize::MAX), None);
    assert!(!pool.end_frame());
    assert!(pool.end_frame());
    assert!(pool.id(usize::MAX).is_some());
}
