// Every screen is built from the widgets.
@_exported import TactusWidgets
