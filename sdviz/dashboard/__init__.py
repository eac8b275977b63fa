"""The Dash app. Callbacks unpack state, make one call and return; they hold no analysis."""
