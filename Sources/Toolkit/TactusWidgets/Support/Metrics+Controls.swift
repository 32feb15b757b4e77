import TactusUI

extension Metrics {
    /// The number of controls that must fit on the panel's short side: two bars and two rows.
    private static let minControlsPerSide = 4.25

    /// The minimum side of a control in points: 10 mm, or up to `minimumTarget` if the panel has room.
    package var controlSide: Double {
        let shortSide = min(panel.millimetres.width, panel.millimetres.height)
        return target(millimetres: max(10, min(minimumTarget, shortSide / Self.minControlsPerSide)))
    }

    /// The factor by which the text of rows and segments grows with touch targets that are larger than 10 mm.
    package var controlTextScale: Double { minimumTarget > 10 ? (controlSide / 70).clamped(to: 1...1.4) : 1 }

    /// The side of a control's icon, in points.
    package var iconSide: Double { max(26, controlSide * 0.36) }

    /// The longer side of one pixel, in points.
    package var pixelSide: Double { 1 / min(pixelsPerPoint.width, pixelsPerPoint.height) }
}
