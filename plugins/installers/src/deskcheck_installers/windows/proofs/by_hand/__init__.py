"""Working Windows programs under Wine, by screen and input alone, for the live proofs."""
