#pragma once

#include <taglib/taglib.h>
#include <taglib/tiostream.h>

#include <algorithm>

#include "CTagLib.h"

/// A read-only TagLib stream over the visitor's `read`.
class VisitorStream final : public TagLib::IOStream {
#if TAGLIB_MAJOR_VERSION >= 2
    using Offset = TagLib::offset_t;
    using Start = TagLib::offset_t;
    using Count = size_t;
#else
    using Offset = long;
    using Start = unsigned long;
    using Count = unsigned long;
#endif

  public:
    VisitorStream(const TagLibVisitor &visitor, Offset size) : visitor(visitor), size(size) {}

    TagLib::ByteVector readBlock(Count count) override {
        if (position < 0 || position >= size) return {};
        count = std::min<Count>(count, size - position);
        if (count > largestBlock) return {};
        TagLib::ByteVector block(static_cast<unsigned>(count));
        if (count > 0) block.resize(static_cast<unsigned>(visitor.read(visitor.context, position, block.data(), count)));
        position += block.size();
        return block;
    }

    void seek(Offset offset, Position from) override {
        Offset target = offset + (from == Beginning ? 0 : from == Current ? position : size);
        if (target >= 0) position = target;
    }

    Offset tell() const override { return position; }
    Offset length() override { return size; }
    TagLib::FileName name() const override { return ""; }
    bool isOpen() const override { return true; }
    bool readOnly() const override { return true; }
    void writeBlock(const TagLib::ByteVector &) override {}
    void insert(const TagLib::ByteVector &, Start, Count) override {}
    void removeBlock(Start, Count) override {}
    void truncate(Offset) override {}

  private:
    /// TagLib reads a tag whole, so this is the limit on a tag's size.
    static constexpr Count largestBlock = 64 << 20;

    const TagLibVisitor &visitor;
    const Offset size;
    Offset position = 0;
};
