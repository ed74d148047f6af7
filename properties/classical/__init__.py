"""Classical theorems on finite sets, which the papers and users cite in their proofs."""
