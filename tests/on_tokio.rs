//! Statements that need the tokio runtime.

use metamorphic::prelude::*;

metamorphic! {
    #[mt(cases = 3)]
    for x: u8 {
        tokio_timers_and_tasks_work: {
            tokio::time::sleep(std::time::Duration::from_millis(1)).await;
            tokio::spawn(std::future::ready(x)).await? == x
        }
    }
}
