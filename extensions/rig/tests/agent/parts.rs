//! What the model gets of a value beside text, audio, binary resources and `_meta`.

use serde_json::json;
use tool_rig::Bridge;
use tool_runtime::{Declaration, Output, Registry, Resource, Tool};

use crate::harness::after;

#[tokio::test]
async fn parts_that_rig_cannot_carry_are_named_with_or_without_an_image() {
    let plain = Output::json(json!([52])).with_audio("wav", "audio/wav");
    let plain = plain
        .with_resource(Resource::new("a:all").with_bytes("zip"))
        .with_meta("hidden", 1);
    let logo = Resource::new("a:logo")
        .with_mime_type("image/png")
        .with_bytes("png");
    for (output, has_image) in [(plain.clone(), false), (plain.with_resource(logo), true)] {
        let declaration = Declaration::new("give", "Give.", json!({"type": "object"}));
        let tool = Tool::dynamic_output(declaration, move |(), _, _| {
            std::future::ready(Ok(output.clone()))
        });
        let bridge = Bridge::new(Registry::new(tool).unwrap(), ());
        let request = after(&bridge, &[("give", "{}")]).await.to_string();
        for part in ["[52]", "[audio: audio/wav]", "[resource: a:all, binary]"] {
            assert!(request.contains(part), "{part} is not in {request}");
        }
        assert_eq!(request.contains("data:image/png;base64,cG5n"), has_image);
        assert_eq!(request.contains("[resource: a:logo, image/png]"), has_image);
        assert!(!request.contains("hidden") && !request.contains("d2F2"));
    }
}
