import TactusCore

/// A display mode of a connector: its resolution and refresh rate.
struct Mode: Equatable {
    var pixels: PixelSize
    var refreshRate = 60.0
    /// Whether the display marks the mode as preferred.
    var isPreferred = false
    /// Whether the kernel command line specifies the mode.
    var isUserDefined = false

    private var area: Int { pixels.width * pixels.height }
    private var shape: Double { Double(pixels.width) / Double(max(1, pixels.height)) }

    /// Whether the mode is small enough for software rendering. A Pi 4 also limits 4K to 30 Hz.
    private var isWithinPixelBudget: Bool { area <= 2560 * 1080 && refreshRate > 49 }

    /// Returns the index of the user-defined mode, else the preferred one or a substitute within the pixel budget.
    static func choose(among modes: [Mode]) -> Int? {
        if let named = modes.firstIndex(where: \.isUserDefined) { return named }
        guard let native = modes.firstIndex(where: \.isPreferred) ?? modes.indices.first else { return nil }
        guard !modes[native].isWithinPixelBudget else { return native }

        func cost(_ index: Int) -> (Int, Int, Double) {
            // The aspect ratio error is rounded to steps of 5%, so that 1366×768 and 1920×1080 compare equal.
            let distortion = Int(rounding: abs(modes[index].shape / modes[native].shape - 1) * 20)
            return (distortion, -modes[index].area, abs(modes[index].refreshRate - 60))
        }
        let candidates = modes.indices.filter { modes[$0].isWithinPixelBudget && modes[$0].area <= 1920 * 1200 }
        return candidates.min { cost($0) < cost($1) } ?? native
    }
}
