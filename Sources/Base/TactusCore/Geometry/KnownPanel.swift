/// A panel model with its physical size, which DRM often reports wrongly.
package struct KnownPanel: Hashable, Sendable {
    package static let all: [KnownPanel] = [
        KnownPanel("pi-7", "Raspberry Pi 7\" Touch Display", 800, 480, millimetres: 154, 86),
        KnownPanel("touch-display-2-7", "Raspberry Pi Touch Display 2, 7\"", 720, 1280, millimetres: 87, 154.5),
        KnownPanel("touch-display-2-5", "Raspberry Pi Touch Display 2, 5\"", 720, 1280, millimetres: 62, 110.5),
        KnownPanel("waveshare-7", "Waveshare 7\"", 1024, 600, millimetres: 153, 90),
        KnownPanel("waveshare-10", "Waveshare 10.1\"", 1280, 800, millimetres: 218, 136),
        KnownPanel("waveshare-bar", "Waveshare 7.9\" bar", 400, 1280, millimetres: 60, 192),
        KnownPanel("hyperpixel-square", "HyperPixel 4 Square", 720, 720, millimetres: 72, 72),
        KnownPanel("spi-3.5", "3.5\" SPI", 480, 320, millimetres: 73, 49),
    ]

    package let id: String
    package let name: String
    /// The geometry before rotation.
    package let panel: Panel

    private init(_ id: String, _ name: String, _ columns: Int, _ rows: Int, millimetres width: Double, _ height: Double)
    {
        self.id = id
        self.name = name
        panel = Panel(pixels: PixelSize(width: columns, height: rows), millimetres: Size(width: width, height: height))
    }
}
