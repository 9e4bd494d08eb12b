"""From a folder of assets to a prepared dataset."""
