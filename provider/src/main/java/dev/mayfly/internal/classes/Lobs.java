package dev.mayfly.internal.classes;

import java.sql.Blob;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.SQLException;
import javax.sql.rowset.serial.SerialBlob;
import javax.sql.rowset.serial.SerialClob;

/**
 * Reads a large object out of its database, since its locator dies with the connection. This class
 * is loaded only once there is one, so that the {@code java.sql} modules need not be present.
 */
final class Lobs {
  private Lobs() {}

  static Object snapshot(Object lob) {
    try {
      if (lob instanceof Blob blob) {
        int length = Math.toIntExact(blob.length());
        return new SerialBlob(length == 0 ? new byte[0] : blob.getBytes(1, length));
      }
      Clob clob = (Clob) lob;
      int length = Math.toIntExact(clob.length());
      char[] text = length == 0 ? new char[0] : clob.getSubString(1, length).toCharArray();
      return clob instanceof NClob ? new SerialNClob(text) : new SerialClob(text);
    } catch (SQLException e) {
      throw Handles.unchecked(e);
    }
  }

  /** Stored data holds the name of this class. */
  private static final class SerialNClob extends SerialClob implements NClob {
    private static final long serialVersionUID = 1L;

    SerialNClob(char[] text) throws SQLException {
      super(text);
    }
  }
}
