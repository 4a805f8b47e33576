"""Working Calc's window, for live proofs. Places and keys are those of LibreOffice 7.4."""
