"""What a pattern means, in the most obvious code: no index, no sharing, and nothing taken from the engine."""
