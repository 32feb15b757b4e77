import TactusGraphics

extension Icon {
    /// An arrow that points down at a line.
    static let download = Icon(
        .stroke(.lines((12, 4), (12, 15)), width: 1.9),
        .stroke(.lines((7.5, 10.5), (12, 15), (16.5, 10.5)), width: 1.9),
        .stroke(.lines((5, 19.5), (19, 19.5)), width: 1.9))

    /// An arrow that points up beside one that points down.
    static let sort = Icon(
        .stroke(.lines((8, 19), (8, 5)), width: 1.9), .stroke(.lines((4.2, 8.8), (8, 5), (11.8, 8.8)), width: 1.9),
        .stroke(.lines((16, 5), (16, 19)), width: 1.9),
        .stroke(.lines((12.2, 15.2), (16, 19), (19.8, 15.2)), width: 1.9))
}
