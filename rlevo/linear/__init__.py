"""Values that are linear in fixed features: TD prediction, fitted Q iteration and LSPI."""
