"""Pictures of ink: decoding, normalizing, augmenting and drawing them."""
