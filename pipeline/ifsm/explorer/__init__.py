"""A local web app over models. It only reads them."""
