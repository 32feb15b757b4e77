import TactusCore

/// A buffer that a display scans out. Only the copy into it deals with pitch, rotation, format and buffer age.
package final class ScanoutBuffer {
    package let memory: UnsafeMutableRawPointer
    package let size: PixelSize
    /// Bytes from one row to the next.
    package let pitch: Int
    package let format: PixelFormat

    /// The rotation of the buffer's contents, or nil before the first frame.
    private var rotation: Rotation?
    /// The damage, before rotation, of the frames that were written to another buffer since this one.
    private var missed: [PixelRect] = []

    package init(memory: UnsafeMutableRawPointer, size: PixelSize, pitch: Int, format: PixelFormat) {
        self.memory = memory
        self.size = size
        self.pitch = pitch
        self.format = format
    }

    /// Records the `damage` of a frame that was written to another buffer, for the next `update` to copy.
    package func miss(_ damage: [PixelRect]) { missed += damage }

    /// Copies `damage` and any missed areas from `frame`, and returns the areas written, in panel coordinates.
    @discardableResult
    package func update(from frame: Frame, damage: [PixelRect]) -> [PixelRect] {
        let whole = PixelRect(size: frame.rotation.swapsAxes ? size.transposed : size)
        precondition(frame.pixels.size == whole.size, "a frame must be the size of its display")
        let stale = rotation == frame.rotation ? damage + missed : [whole]
        rotation = frame.rotation
        missed = []
        let areas = Self.merged(stale.map { $0.intersection(whole) })
        for area in areas {
            frame.pixels.read(area) { band, pixels in
                let panelArea = frame.rotation.onPanel(band, of: size)
                guard let turned = RotatedPixels(pixels, by: frame.rotation) else {
                    return write(panelArea, from: pixels.base, stride: pixels.stride)
                }
                write(panelArea, from: turned)
            }
        }
        return areas.map { frame.rotation.onPanel($0, of: size) }
    }

    /// Merges rectangles whose union is no larger than their summed areas, as is typical of successive frames.
    private static func merged(_ rectangles: [PixelRect]) -> [PixelRect] {
        var merged: [PixelRect] = []
        for var next in rectangles where !next.isEmpty {
            while let index = merged.firstIndex(where: { $0.union(next).area <= $0.area + next.area }) {
                next = next.union(merged.remove(at: index))
            }
            merged.append(next)
        }
        return merged
    }

    private func write(_ area: PixelRect, from source: UnsafePointer<UInt32>, stride: Int) {
        let format = format
        let pitch = pitch
        let target = memory + area.y * pitch + area.x * format.bytesPerPixel
        // One long copy is quicker than one for each row.
        if format == .xrgb8888, stride == area.width, pitch == area.width * 4 {
            return target.copyMemory(from: source, byteCount: pitch * area.height)
        }
        for row in 0..<area.height {
            format.write(
                source + row &* stride, count: area.width, to: target + row &* pitch, x: area.x, y: area.y &+ row)
        }
    }

    private func write(_ area: PixelRect, from source: RotatedPixels) {
        let width = source.tile.width
        let height = source.tile.height
        withUnsafeTemporaryAllocation(of: UInt32.self, capacity: width * height) { scratch in
            guard let scratch = scratch.baseAddress else { return }
            for y in stride(from: area.y, to: area.maxY, by: height) {
                for x in stride(from: area.x, to: area.maxX, by: width) {
                    let tile = PixelRect(x: x, y: y, width: width, height: height).intersection(area)
                    let part = PixelRect(x: x - area.x, y: y - area.y, width: tile.width, height: tile.height)
                    source.gather(part, into: scratch, stride: width)
                    write(tile, from: scratch, stride: width)
                }
            }
        }
    }
}

extension Rotation {
    /// Converts `area` from the viewer's coordinates to those of the unrotated `panel`.
    fileprivate func onPanel(_ area: PixelRect, of panel: PixelSize) -> PixelRect {
        switch self {
        case .none: area
        case .quarter: PixelRect(x: panel.width - area.maxY, y: area.x, width: area.height, height: area.width)
        case .half:
            PixelRect(x: panel.width - area.maxX, y: panel.height - area.maxY, width: area.width, height: area.height)
        case .threeQuarters: PixelRect(x: area.y, y: panel.height - area.maxX, width: area.height, height: area.width)
        }
    }
}
