// `import TactusKiosk` is all that a kiosk needs.
@_exported import TactusDisplay
@_exported import TactusInput
@_exported import TactusUI
@_exported import TactusWidgets
