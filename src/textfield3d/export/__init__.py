"""From a dense closed surface and a colour function to a file: decimate, unwrap, bake, write."""
