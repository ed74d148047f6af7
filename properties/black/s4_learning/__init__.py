"""Section 4: learning over product spaces."""
