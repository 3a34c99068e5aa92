// A file that GDAL has opened, on terms that make a stranger's file safe: one driver, plain files
// of its own folder, and no writing.
#pragma once

#include <deque>

#include <gdal_priv.h>

#include "environments/formats/gdal_formats.hpp"

namespace sortie {

/// While it lasts, GDAL prints nothing on this thread, and follows our settings.
class GdalScope {
 public:
  GdalScope();

 private:
  CPLErrorHandlerPusher quiet_{CPLQuietErrorHandler};
  std::deque<CPLConfigOptionSetter> settings_;
};

class Dataset {
 public:
  /// Counts the file and its sidecars as inputs. A TIFF's `page` counts from 1.
  Dataset(const DataFile& file, const GdalSource& source, int page = 0);

  GDALDataset* operator->() const { return dataset_.get(); }

  /// Turns to another page of a TIFF, or array of a label.
  void turn_to(int page);

  /// With GDAL's last complaint.
  [[noreturn]] void fail_as_damaged() const;

 private:
  struct Close {
    void operator()(GDALDataset* dataset) const;
  };

  void record_files() const;

  DataFile file_;
  GdalSource source_;
  std::unique_ptr<GDALDataset, Close> dataset_;
};

/// Sets the grid's unit of position from a coordinate system, which may be null.
void take_coordinate_system(const OGRSpatialReference* system, GridFile& grid);

/// As the value is stored, if that is in single precision.
double stored_no_data(double value, GDALDataType type);

std::unique_ptr<GridFile> open_image(const DataFile& file, const GdalSource& source);
std::unique_ptr<GridFile> open_arrays(const DataFile& file, const GdalSource& source);
DelimitedText read_workbook(const DataFile& file, const GdalSource& source);

}  // namespace sortie
