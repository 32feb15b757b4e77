// Re-exports, so that `import TactusUI` also provides geometry, schedulers, colours and fonts.
@_exported import TactusCore
@_exported import TactusGraphics
