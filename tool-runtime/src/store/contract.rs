use std::time::Duration;

use super::backend::{Store, StoreError};
use super::scoped::random_token;
use crate::future::join;
use crate::platform::sleep;

const LONG: Duration = Duration::from_secs(60);
const SHORT: Duration = Duration::from_secs(1);
const CONTENDERS: usize = 32;

/// Tests a [`Store`] against what the runtime relies on. It takes about two seconds, and writes
/// only short-lived records under random keys.
///
/// ```
/// use tool_runtime::store::{MemoryStore, check_contract};
///
/// pollster::block_on(check_contract(&MemoryStore::default())).unwrap();
/// ```
///
/// # Errors
/// The first rule that the store breaks, or the store's own error.
pub async fn check_contract(store: &dyn Store) -> Result<(), StoreError> {
    let run = random_token()?;
    let key = |name: &str| format!("contract/{run}/{name}");
    swaps(store, &key("swap"), &key("Swap")).await?;
    bytes(store, &key("bytes")).await?;
    contention(store, &key("rivals")).await?;
    expiry(store, ["expires", "renewed", "shortened"].map(key)).await
}

fn rule(holds: bool, rule: &str) -> Result<(), StoreError> {
    if holds {
        Ok(())
    } else {
        Err(format!("the store breaks its contract: {rule}").into())
    }
}

async fn swaps(store: &dyn Store, key: &str, other: &str) -> Result<(), StoreError> {
    let (a, b) = (Some(&b"a"[..]), Some(&b"b"[..]));
    let swap = |expected, new| store.compare_and_swap(key, expected, new, LONG);
    rule(
        store.get(key).await?.is_none(),
        "a new key must have no record",
    )?;
    rule(
        !swap(a, b).await?,
        "a swap that expects a record must fail where there is none",
    )?;
    rule(
        swap(None, None).await?,
        "a swap of no record for none must succeed",
    )?;
    rule(
        swap(None, a).await?,
        "a swap that expects no record must succeed on a new key",
    )?;
    rule(
        store.get(other).await?.is_none(),
        "keys that differ in case must be different keys",
    )?;
    rule(
        !swap(None, b).await?,
        "a swap that expects no record must fail where there is one",
    )?;
    rule(
        !swap(b, b).await? && !swap(b, None).await?,
        "a swap that expects other bytes must fail",
    )?;
    rule(
        store.get(key).await?.as_deref() == a,
        "a failed swap must leave the record as it was",
    )?;
    rule(
        swap(a, b).await? && store.get(key).await?.as_deref() == b,
        "a swap must replace the record that it expects",
    )?;
    rule(
        swap(b, None).await? && store.get(key).await?.is_none(),
        "a swap for none must remove the record",
    )
}

async fn bytes(store: &dyn Store, key: &str) -> Result<(), StoreError> {
    let large: Vec<u8> = (0..=u8::MAX).cycle().take(256 << 10).collect();
    for (record, name) in [
        (&[][..], "an empty record"),
        (&large, "a large record of any bytes"),
    ] {
        let kept = store
            .compare_and_swap(key, None, Some(record), LONG)
            .await?
            && store.get(key).await?.as_deref() == Some(record)
            && !store.compare_and_swap(key, None, None, LONG).await?
            && store
                .compare_and_swap(key, Some(record), None, LONG)
                .await?;
        rule(
            kept,
            &format!("{name} must be kept exactly, and count as a record"),
        )?;
    }
    Ok(())
}

async fn contention(store: &dyn Store, key: &str) -> Result<(), StoreError> {
    let records: Vec<_> = (0..CONTENDERS)
        .map(|number| number.to_string().into_bytes())
        .collect();
    let claims = records
        .iter()
        .map(|record| store.compare_and_swap(key, None, Some(record), LONG));
    let claims = join(claims.collect(), CONTENDERS)
        .await
        .into_iter()
        .collect::<Result<Vec<_>, _>>()?;
    let winners: Vec<_> = records
        .iter()
        .zip(claims)
        .filter_map(|(record, won)| won.then_some(record))
        .collect();
    let stored = store.get(key).await?;
    rule(
        winners.len() == 1 && stored.as_ref() == winners.first().copied(),
        "of many swaps at once, exactly one must win",
    )?;
    let removals = records
        .iter()
        .map(|_| store.compare_and_swap(key, stored.as_deref(), None, LONG));
    let removals = join(removals.collect(), CONTENDERS)
        .await
        .into_iter()
        .collect::<Result<Vec<_>, _>>()?;
    rule(
        removals.iter().filter(|won| **won).count() == 1,
        "of many removals at once, exactly one must win",
    )
}

async fn expiry(
    store: &dyn Store,
    [expires, renewed, shortened]: [String; 3],
) -> Result<(), StoreError> {
    let record = Some(&b"a"[..]);
    store
        .compare_and_swap(&expires, None, record, SHORT)
        .await?;
    store.compare_and_swap(&expires, None, record, LONG).await?;
    for (key, first, second) in [(&renewed, SHORT, LONG), (&shortened, LONG, SHORT)] {
        store.compare_and_swap(key, None, record, first).await?;
        store.compare_and_swap(key, record, record, second).await?;
    }
    sleep(SHORT * 2).await;
    rule(
        store.get(&expires).await?.is_none(),
        "a record must expire, and a failed swap must not put that off",
    )?;
    rule(
        !store.compare_and_swap(&expires, record, None, LONG).await?,
        "an expired record must not match a swap",
    )?;
    rule(
        store
            .compare_and_swap(&expires, None, record, SHORT)
            .await?,
        "an expired record's key must be free again",
    )?;
    rule(
        store.get(&renewed).await?.is_some() && store.get(&shortened).await?.is_none(),
        "a swap must set a new expiry",
    )
}
