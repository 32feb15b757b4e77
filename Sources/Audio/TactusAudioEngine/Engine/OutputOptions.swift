import TactusMedia

/// The configuration of an `AudioOutput`.
package struct OutputOptions: Equatable, Sendable {
    /// The means by which the volume is applied.
    package enum VolumeMode: Equatable, Sendable {
        /// The card's mixer control `name`, or its preferred one, with software volume as the fallback.
        /// If `isExpected`, that fallback is logged as a warning.
        case mixer(name: String?, isExpected: Bool)
        case software
        /// Always 100%, for an external amplifier with its own volume control.
        case fixed
    }

    package var spec = OutputSpec.automatic
    package var volumeMode = VolumeMode.software
    /// The initial size of the sink's buffer.
    package var bufferDuration = Duration.milliseconds(80)
    /// The silence that is played whenever the sink starts.
    package var leadIn = Duration.zero
    /// How long an idle output stays open, or `nil` for no limit.
    package var idleTimeout: Duration?
    /// The DSD passthrough mode (native or DoP), or `nil` to convert DSD to PCM.
    package var dsdMode: AudioFormat.DSD?
    package var dspSettings = DSPSettings()

    package init() {}
}
